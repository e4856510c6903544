import { wireCluster } from '@howdah/cluster';
import { readAll } from '@howdah/io';
import { fifo } from '@howdah/scheduler-fifo';
import { Simulation } from '@howdah/simulator';
import { memory } from '@howdah/storage-memory';

export function* sum(key, counts) {
  let total = 0;
  for (const count of counts) total += count;
  yield [key, total];
}

export function* words(_offset, line) {
  for (const word of line.match(/\S+/g) ?? []) yield [word, 1];
}

export const wordCount = { map: words, combine: sum, reduce: sum };

/** Runs `body` against a whole cluster on the virtual clock. */
export async function withCluster(options, body) {
  const sim = new Simulation(options.seed ?? 1);
  const { transport, clock, random } = sim.host('cluster').environment();
  const events = [];
  const onEvent = (event) => events.push(event);
  return sim.run(async () => {
    const cluster = await wireCluster({
      transport,
      clock,
      random,
      storage: memory,
      scheduler: fifo(),
      onEvent,
      ...options,
    });
    const { hdfs } = cluster;

    async function put(path, content, createOptions) {
      const file = await hdfs.create(path, createOptions);
      await file.write(Buffer.from(content));
      await file.close();
    }

    /** Each file of a folder by name, as text. */
    async function read(folder, encoding = 'utf8') {
      const files = {};
      for (const { path } of await hdfs.list(folder)) {
        files[path.slice(folder.length + 1)] = Buffer.from(await readAll(hdfs.read(path))).toString(
          encoding,
        );
      }
      return files;
    }

    let jobCount = 0;

    /** Runs a job on one new file. */
    async function run(job, content, request = {}) {
      const [input, output] = [`/in${++jobCount}.txt`, `/out${jobCount}`];
      await put(input, content);
      const status = await cluster.runJob({ job, input, output, ...request });
      const counters = Object.fromEntries(status.counters.map(({ name, value }) => [name, value]));
      const files = await read(output);
      return { status, counters, files, text: Object.values(files).join('') };
    }

    const eventsOf = (type) => events.filter((event) => event.type === type);
    try {
      return await body({ cluster, hdfs, clock, put, read, run, events, eventsOf });
    } finally {
      await cluster.stop();
    }
  });
}

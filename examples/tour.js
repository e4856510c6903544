// What `npm start` runs: real text goes into HDFS, and a job counts its words.
// Usage: npm start [-- FILE-OR-FOLDER...]
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { createCluster, exampleFile } from 'howdah';

const BLOCKS_SHOWN = 12;
const WORDS_SHOWN = 10;

async function findFiles(args) {
  const docs = fileURLToPath(new URL('../docs', import.meta.url));
  const paths =
    args.length > 0 ? args.map((arg) => resolve(process.env.INIT_CWD ?? '', arg)) : [docs];
  const files = [];
  for (const path of paths) {
    const names = (await stat(path)).isDirectory() ? await readdir(path) : [''];
    for (const name of names.filter((name) => !/^[._]/.test(name))) {
      const status = await stat(join(path, name));
      if (status.isFile()) files.push({ path: join(path, name), sizeBytes: status.size });
    }
  }
  if (files.length === 0) throw new Error(`There are no files in ${paths.join(', ')}.`);
  return files;
}

/** Far below HDFS's 64 MiB unless the text is large, so that there are several blocks to see. */
function blockSizeFor(files) {
  const totalBytes = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  return 2 ** Math.min(26, Math.max(12, Math.ceil(Math.log2(totalBytes / 8))));
}

async function put(hdfs, files, signal) {
  const blockSizeBytes = blockSizeFor(files);
  const targets = new Set();
  for (const [index, { path }] of files.entries()) {
    const name = basename(path);
    const target = targets.has(`/text/${name}`) ? `/text/${index}/${name}` : `/text/${name}`;
    const writer = await hdfs.create(target, { blockSizeBytes });
    for await (const chunk of createReadStream(path, { signal })) await writer.write(chunk);
    await writer.close();
    targets.add(target);
  }
  console.log(
    `\nPut ${files.length} file(s) into HDFS, in blocks of ${blockSizeBytes / 1024} KiB:`,
  );
  return [...targets];
}

async function showBlocks(hdfs, paths) {
  const rows = [];
  for (const path of paths) {
    for (const [index, { nodes }] of (await hdfs.blockLocations(path)).entries()) {
      rows.push([`${path} #${index}`, nodes.map(({ rack, host }) => `${rack}/${host}`).join('  ')]);
    }
  }
  const shown = rows.slice(0, BLOCKS_SHOWN);
  const width = Math.max(...shown.map(([block]) => block.length));
  for (const [block, replicas] of shown) console.log(`  ${block.padEnd(width)}  ${replicas}`);
  if (rows.length > shown.length) console.log(`  ...and ${rows.length - shown.length} more`);
}

async function countWords(cluster, input, signal) {
  const job = exampleFile('wordcount');
  const status = await cluster.runJob({ job, input, output: '/counts', reducers: 2, signal });
  const count = (name) => status.counters.find((counter) => counter.name === name)?.value ?? 0;
  console.log(
    `\nRan ${status.job}: ${count('TOTAL_LAUNCHED_MAPS')} maps (${count('DATA_LOCAL_MAPS')} beside ` +
      `their block) and ${count('TOTAL_LAUNCHED_REDUCES')} reduces counted ` +
      `${count('MAP_OUTPUT_RECORDS')} words.`,
  );
}

async function showTopWords(hdfs) {
  let top = [];
  for (const { path } of await hdfs.list('/counts')) {
    for await (const line of createInterface({ input: Readable.from(hdfs.read(path)) })) {
      const [, word, count] = /^(.*)\t(\d+)$/s.exec(line) ?? [];
      if (count)
        top = [...top, [word, Number(count)]].sort((a, b) => b[1] - a[1]).slice(0, WORDS_SHOWN);
    }
  }
  console.log('\nTop words:');
  for (const [word, count] of top) console.log(`  ${String(count).padStart(8)}  ${word}`);
}

async function tour(args, signal) {
  const files = await findFiles(args);
  const cluster = await createCluster({ nodes: 3, racks: 2 });
  try {
    const nodes = cluster.nodes.map(({ host, rack }) => `${host} on ${rack}`).join(', ');
    console.log(`Started a NameNode, a JobTracker and three DataNodes: ${nodes}.`);
    const paths = await put(cluster.hdfs, files, signal);
    await showBlocks(cluster.hdfs, paths);
    await countWords(cluster, paths, signal);
    await showTopWords(cluster.hdfs);
  } finally {
    await cluster.stop();
  }
}

const interrupt = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupt.abort());
await tour(process.argv.slice(2), interrupt.signal).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});

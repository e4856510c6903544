import { median } from '../report.js';
import { withCluster } from './cluster.js';

const CLIENT_COUNTS = [1, 64];
const OPERATIONS_PER_RUN = 6400;

/** In this order, each finds what the one before it left. */
const OPERATIONS = {
  mkdirs: (hdfs, path) => hdfs.mkdirs(path),
  'create and close': async (hdfs, path) => (await hdfs.create(`${path}/a`)).close(),
  status: (hdfs, path) => hdfs.status(`${path}/a`),
  rename: (hdfs, path) => hdfs.rename(`${path}/a`, `${path}/b`),
  async delete(hdfs, path) {
    if (!(await hdfs.delete(path, { recursive: true }))) throw new Error(`${path} was not there.`);
  },
};

/** Each client has a connection of its own and one call under way. All are in this process. */
export function nameNodeCalls(setting) {
  return withCluster(setting, async ({ open }) => {
    const figures = [];
    for (const count of CLIENT_COUNTS) {
      const clients = await Promise.all(Array.from({ length: count }, open));
      await Promise.all(clients.map((hdfs) => hdfs.status('/')));
      const rates = new Map(Object.keys(OPERATIONS).map((name) => [name, []]));
      for (let round = 0; round < setting.rounds; round++) {
        for (const [name, seen] of rates)
          seen.push(await rateOf(OPERATIONS[name], clients, setting));
      }
      for (const [name, seen] of rates) {
        figures.push({
          what: `${name}, ${count} client(s)`,
          value: median(seen),
          unit: 'a second',
        });
      }
    }
    return figures;
  });
}

async function rateOf(operation, clients, { scale, signal }) {
  const each = Math.ceil((OPERATIONS_PER_RUN * scale) / clients.length);
  const startMs = performance.now();
  await Promise.all(
    clients.map(async (hdfs, client) => {
      for (let serial = 0; serial < each; serial++) {
        signal.throwIfAborted();
        await operation(hdfs, `/calls/${client}/${serial}`);
      }
    }),
  );
  return (1000 * each * clients.length) / (performance.now() - startMs);
}

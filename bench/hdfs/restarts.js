// Writes the image of a namespace of one-block files, and starts a real NameNode on it again and
// again. Three stand-ins for DataNodes report every block over TCP, but store none.
//
//   node restarts.mjs FOLDER FILES ROUNDS      prints a JSON list of what each start took
import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectHdfs, startNameNode } from '@howdah/hdfs-core';
import { credentialsFor, RpcClient } from '@howdah/rpc';
import { disk } from '@howdah/storage-disk';
import { tcp } from '@howdah/transport-tcp';
import { asyncScheduler } from 'rxjs';
import { writeFile } from '../../packages/hdfs-core/src/common/records.ts';
import { applyEdit } from '../../packages/hdfs-core/src/namenode/namespace/apply-edit.ts';
import { Namespace } from '../../packages/hdfs-core/src/namenode/namespace/namespace.ts';
import { encodeImage } from '../../packages/hdfs-core/src/namenode/storage/image.ts';
import { nameOf } from '../../packages/hdfs-core/src/namenode/storage/name-files.ts';
import {
  DatanodeProtocol,
  packReports,
} from '../../packages/hdfs-core/src/protocol/datanode-protocol.ts';
import { daemonSettings } from '../../packages/supervisor/src/settings.ts';
import { bestLister } from '../processes.js';

const NAMESPACE_ID = 1;
const OWNER = 'bench';
const LAYOUT = { replication: 3, blockSizeBytes: 2 ** 26, chunkBytes: 512 };
const SPACE = { capacityBytes: 1e15, usedBytes: 0, freeBytes: 1e15 };
const FILES_PER_DIRECTORY = 1000;
const REPLICAS_PER_PAGE = 10_000;

const environment = {
  transport: tcp(),
  clock: asyncScheduler,
  random: { next: Math.random, bytes: randomBytes },
  events() {},
  conf: {},
};

/** The block of file number `serial`. The ids are scattered, and no two are alike. */
function blockOf(serial) {
  const id = ((serial + 1) * 48_271) % (2 ** 31 - 1);
  return { id, generation: 1001 + serial, sizeBytes: 50e6 };
}

async function writeImage(location, files) {
  const access = { owner: OWNER, group: 'supergroup', mode: 0o755 };
  const namespace = new Namespace(NAMESPACE_ID, access, Date.now());
  for (let serial = 0; serial < files; serial++) {
    const { id, generation, sizeBytes } = blockOf(serial);
    const path = `/data/${Math.floor(serial / FILES_PER_DIRECTORY)}/file-${serial}.txt`;
    const changes = [
      { op: 'create', path, owner: OWNER, mode: 0o644, parentMode: 0o755, layout: LAYOUT },
      { op: 'addBlock', id, generation },
      { op: 'commitBlock', sizeBytes },
      { op: 'close' },
    ];
    for (const change of changes)
      applyEdit(namespace, { handle: 'h', timeMs: Date.now(), ...change });
  }
  const storage = disk({ location });
  const { txid } = namespace;
  await writeFile(storage, nameOf({ kind: 'fsimage', epoch: 1, txid }), encodeImage(namespace));
  await writeFile(storage, nameOf({ kind: 'edits', epoch: 1, txid: txid + 1 }), []);
  await storage.close();
}

/** Registers a DataNode, and resolves once the NameNode has taken in its whole report. */
async function report(rpc, nameNode, host, files) {
  const node = { id: host, address: host, host, rack: '/rack1' };
  const registration = { node, namespaceId: NAMESPACE_ID, space: SPACE };
  const channel = await rpc.stub(DatanodeProtocol, nameNode).register(registration);
  for (let first = 0; first < files; first += REPLICAS_PER_PAGE) {
    const length = Math.min(REPLICAS_PER_PAGE, files - first);
    const page = Array.from({ length }, (_, i) => ({ condition: 'good', ...blockOf(first + i) }));
    await channel.send({ kind: 'replicas', reports: packReports(page), usedBytes: 0 });
  }
  await channel.send({ kind: 'reported' });
  await channel.receive();
}

/** The seconds run from the start of the process until safe mode is over and all replicas known. */
async function restart(location, files) {
  const key = randomBytes(32);
  const credentials = credentialsFor({ owner: OWNER, key });
  const execArgv = ['--expose-gc', `--max-old-space-size=${daemonSettings.masterHeapMb.default}`];
  const startMs = performance.now();
  const child = fork(process.argv[1], [location], { execArgv, serialization: 'advanced' });
  const ask = async (message) => (child.send(message), (await once(child, 'message'))[0]);
  const nameNode = await ask(key);
  const rpc = new RpcClient(environment, credentials);
  const hdfs = connectHdfs(environment, { nameNode, credentials });
  await Promise.all(['node1', 'node2', 'node3'].map((host) => report(rpc, nameNode, host, files)));
  while ((await hdfs.admin.safeMode('get')).isOn) await sleep(10);
  const seconds = (performance.now() - startMs) / 1000;

  const { blocks, dataNodes } = await hdfs.admin.report();
  const replicas = dataNodes.reduce((sum, node) => sum + node.replicas, 0);
  if (blocks !== files || replicas !== 3 * files) {
    throw new Error(
      `The NameNode has ${blocks} blocks and ${replicas} replicas of ${files} files.`,
    );
  }
  const rows = await bestLister.list((pid) => pid === child.pid);
  const peakBytes = rows.find(({ pid }) => pid === child.pid).residentBytes;
  const liveBytes = await ask('live bytes');
  child.disconnect();
  await once(child, 'exit');
  rpc.close();
  await hdfs.close();
  return { seconds, peakBytes, liveBytes };
}

async function serve(location) {
  process.on('disconnect', () => process.exit());
  const [key] = await once(process, 'message');
  const options = { secret: { owner: OWNER, key }, storages: [disk({ location })] };
  process.send((await startNameNode(environment, options)).address);
  await once(process, 'message');
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send(heapUsed + external);
}

async function measureRestarts(location, files, rounds) {
  await writeImage(location, files);
  const runs = [];
  while (runs.length < rounds) runs.push(await restart(location, files));
  console.log(JSON.stringify(runs));
}

const [location, files, rounds] = process.argv.slice(2);
await (process.send ? serve(location) : measureRestarts(location, Number(files), Number(rounds)));

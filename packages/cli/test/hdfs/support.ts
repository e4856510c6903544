import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { connectHdfs, startDataNode, startNameNode } from '@howdah/hdfs-core';
import { createSecret, credentialsFor } from '@howdah/rpc';
import { systemClock, systemRandom } from '@howdah/system';
import { memory } from '@howdah/storage-memory';
import { inproc } from '@howdah/transport-inproc';
import { onTestFinished } from 'vitest';
import { put } from '../../../../test/support/cluster.js';
import { fs } from '../../src/hdfs/fs/fs.js';
import { runTool } from '../../src/hdfs/session.js';

/** A stream that keeps what it is given. */
export function sink() {
  const chunks = [];
  const stream = new Writable({ write: (chunk, _, done) => (chunks.push(chunk), done()) });
  return Object.assign(stream, { bytes: () => Buffer.concat(chunks) });
}

/** Runs a tool in this process. `line` is split at spaces unless it is an array. */
export async function invoke(tool, line, { hdfs, input = '', ...context }) {
  const [stdout, stderr] = [sink(), sink()];
  const words = Array.isArray(line) ? line : line.split(' ').filter(Boolean);
  const code = await runTool(tool, words, {
    stdin: () => Readable.from([Buffer.from(input)]),
    stdout,
    stderr,
    workingDirectory: '/',
    clock: systemClock,
    hasCluster: true,
    cluster: async () => ({ hdfs }),
    ...context,
  });
  return { code, stdout: String(stdout.bytes()), stderr: String(stderr.bytes()) };
}

/** A folder that holds `files`, and is removed after the test. */
export function localFolder(files = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'howdah-test-')));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

/** Everything below a local folder: each file's text, and `null` for a directory. */
export function localTree(folder, prefix = '') {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, name] = [join(folder, entry.name), `${prefix}${entry.name}`];
    if (entry.isDirectory()) return [[name, null], ...Object.entries(localTree(path, `${name}/`))];
    return [[name, entry.isFile() ? readFileSync(path, 'utf8') : '<special>']];
  });
  return Object.fromEntries(entries);
}

/**
 * HDFS in memory, with blocks of 1 KiB and listings of three entries to a page, and a local folder.
 * Names in `stored` are relative to the home of its owner, ann.
 */
export async function startShell({ local = {}, stored = {}, conf = {} } = {}) {
  const environment = {
    transport: inproc(),
    clock: systemClock,
    random: systemRandom,
    events() {},
    conf: { 'dfs.block.size': '1024', 'dfs.ls.limit': '3', ...conf },
  };
  const secret = createSecret('ann', systemRandom);
  const master = await startNameNode(environment, { secret, storages: [memory()] });
  const nameNode = master.address;
  const running = [() => master.stop()];
  onTestFinished(() => Promise.all(running.map((stop) => stop())));
  for (const host of ['node1', 'node2', 'node3']) {
    const location = { host, rack: '/rack1' };
    const node = await startDataNode(environment, {
      secret,
      storage: memory(),
      location,
      nameNode,
    });
    running.push(() => node.stop());
    await node.ready;
  }

  function client(user, more = {}) {
    const own = { ...environment, conf: { ...environment.conf, ...more } };
    const hdfs = connectHdfs(own, { nameNode, credentials: credentialsFor(secret, user) });
    running.push(() => hdfs.close());
    return hdfs;
  }
  const hdfs = client('ann');
  for (const [name, content] of Object.entries(stored))
    await put(hdfs, `/user/ann/${name}`, content);

  async function tree(path = hdfs.home, top = path) {
    const found = {};
    for (const entry of await hdfs.list(path)) {
      const name = entry.path.slice(top.length + 1);
      if (entry.type === 'directory')
        Object.assign(found, { [name]: null }, await tree(entry.path, top));
      else
        found[name] = String(Buffer.concat(await Readable.from(hdfs.read(entry.path)).toArray()));
    }
    return found;
  }

  const cwd = localFolder(local);
  return {
    hdfs,
    cwd,
    client,
    /** The same as {@link localTree}, in HDFS. */
    tree,
    localTree: () => localTree(cwd),
    fs: (line, options = {}) => invoke(fs, line, { hdfs, workingDirectory: cwd, ...options }),
  };
}

/** What a command that succeeds with no output gives. */
export const QUIET = { code: 0, stdout: '', stderr: '' };

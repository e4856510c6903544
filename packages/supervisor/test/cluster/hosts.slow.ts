import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, newCluster } from '../../../../test/support/cluster.js';
import { HOWDAH } from '../../../../test/support/command.js';

const HOSTS = ['master', 'worker1', 'worker2', 'client'];
const UNSHARE = ['--user', '--map-root-user', '--net', '--mount', 'sh', '-ec'];
/** A switch and its hosts, 192.0.2.1 onwards, in namespaces that have no way out. */
const NETWORK = `
  mount -t tmpfs none /run
  ip link add switch up type bridge
  number=0
  for host in ${HOSTS.join(' ')}; do
    number=$((number + 1))
    ip netns add $host
    ip link add to-$host up master switch type veth peer name eth0 netns $host
    ip -n $host address add 192.0.2.$number/24 dev eth0
    ip -n $host link set eth0 up
    ip -n $host link set lo up
  done`;
const PROBE = 'mount -t tmpfs none /run; ip link add type bridge; ip link add type veth';
const hasNamespaces = spawnSync('unshare', [...UNSHARE, PROBE]).status === 0;

/** The commands in the manual's block that opens with `# title`. */
function steps(title) {
  const page = readFileSync(new URL('../../../../docs/cluster.md', import.meta.url), 'utf8');
  return new RegExp(`\`\`\`sh\\n# ${title}\\n([^]*?)\`\`\``).exec(page)[1];
}

async function startHosts() {
  const holder = spawn('unshare', [...UNSHARE, `${NETWORK}; echo ready; exec cat`]);
  onTestFinished(() => void holder.kill());
  holder.stderr.pipe(process.stderr);
  await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  expect(holder.exitCode).toBeNull();
  const clusters = Object.fromEntries(HOSTS.map((host) => [host, newCluster('cluster')]));
  const prelude = `
    cd
    howdah() { "$NODE" "$HOWDAH" "$@"; }
    scp() { cp "$MASTER/\${1#*:}" "$MASTER/\${2#*:}" "$3"; }`;

  /** Runs a script in a host's home, and resolves to what it printed. It may leave daemons. */
  async function on(host, script) {
    const HOME = clusters[host].cwd;
    const env = {
      ...process.env,
      HOME,
      HOWDAH,
      NODE: process.execPath,
      MASTER: clusters.master.cwd,
    };
    const enter = ['-t', holder.pid, '-U', '-m', '-n', '--preserve-credentials'];
    const args = [...enter, 'ip', 'netns', 'exec', host, 'sh', '-ec', `${prelude}\n${script}`];
    const path = join(HOME, `output-${performance.now()}`);
    const output = openSync(path, 'w');
    const shell = spawn('nsenter', args, { env, stdio: ['ignore', output, output] });
    closeSync(output);
    const [code] = await once(shell, 'exit');
    const printed = readFileSync(path, 'utf8');
    expect(code, printed).toBe(0);
    return printed;
  }
  return { ...clusters, on };
}

/** Stores a file on every DataNode, counts its words, and prints what came of both. */
const CLIENT = `
  import { exampleFile, openCluster } from ${JSON.stringify(join(HOWDAH, '../index.js'))};
  const [name] = process.argv.slice(2);
  const { hdfs, runJob, close } = await openCluster('cluster');
  const file = await hdfs.create('/in/' + name, { blockSizeBytes: 1024 });
  await file.write(Buffer.from('one two two\\n'.repeat(1000)));
  await file.close();
  await runJob({ job: exampleFile('wordcount'), input: '/in/' + name, output: '/out/' + name });
  for await (const chunk of hdfs.read('/out/' + name + '/part-r-00000')) process.stdout.write(chunk);
  await close();`;

test("the manual's cluster across several hosts works", async ({ skip }) => {
  skip(!hasNamespaces, 'network namespaces cannot be made here');
  const { on, master, worker1, worker2, client } = await startHosts();
  await on('master', steps('master'));
  for (const host of HOSTS.slice(1)) await on(host, steps('every other host'));
  await on('worker1', steps('worker'));
  // This one listens on every interface, and is told what to advertise.
  const apart = steps('worker').replaceAll('192.0.2.2:0', '0.0.0.0:0 -D slave.host.name=192.0.2.3');
  await on('worker2', apart.replaceAll('worker1', 'worker2'));
  for (const [worker, host] of [
    [worker1, '192.0.2.2'],
    [worker2, '192.0.2.3'],
  ]) {
    const joined = { state: 'running', address: expect.stringContaining(`${host}:`) };
    await eventually(async () => {
      expect(await worker.daemons()).toMatchObject([joined, joined]);
      return true;
    });
  }

  writeFileSync(join(client.cwd, 'client.mjs'), CLIENT);
  const count = (name) => on('client', `"$NODE" client.mjs ${name}`);
  expect(await count('first')).toBe('one\t1000\ntwo\t2000\n');
  for (const host of [master, worker1, worker2]) {
    const types = (await host.events()).map(({ type }) => type);
    expect(types).toEqual(expect.arrayContaining(['replica.stored', 'attempt.started']));
  }

  // The master's own DataNode is gone for good, so safe mode ends only if the workers come back.
  await master.kill();
  rmSync((await master.daemons('datanode'))[0].dir, { recursive: true });
  await on('master', 'howdah cluster start --cluster cluster');
  expect(await count('second')).toBe('one\t1000\ntwo\t2000\n');
  expect(await on('worker1', 'howdah cluster stop --cluster cluster')).toContain('is stopped');
  expect((await master.daemons()).map(({ state }) => state)).toEqual(Array(5).fill('running'));
}, 240_000);

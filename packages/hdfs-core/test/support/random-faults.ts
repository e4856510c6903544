import { fsck } from '@howdah/hdfs-core';
import { sleep } from '@howdah/rpc';
import { seededRandom } from '@howdah/simulator';
import { filter, firstValueFrom, merge, timer } from 'rxjs';
import { expect } from 'vitest';
import { expectBytes, payload, startHdfs } from './cluster.js';

/** What a client may be told while things are broken. Anything else is a fault in Howdah. */
const EXCUSES = [
  'ALREADY_BEING_CREATED',
  'BLOCK_UNAVAILABLE',
  'CONNECTION_LOST',
  'CONNECTION_REFUSED',
  'CORRUPT_DATA',
  'IO_ERROR',
  'LEASE_EXPIRED',
  'NO_DATANODES',
  'NOT_READY',
  'PIPELINE_FAILED',
  'SAFE_MODE',
  'STORAGE_FULL',
];

/**
 * One run: writers and readers at work while hosts crash, the network splits, disks fill and fail,
 * and bits flip. Then everything heals, and every acknowledged byte must be on three disks.
 * Returns the cluster, for a look at its events.
 */
export async function runWithRandomFaults(seed, { durationMs = 90_000 } = {}) {
  const random = seededRandom(`faults ${seed}`);
  const cluster = await startHdfs({
    seed,
    nodes: 3 + random.below(4),
    racks: 1 + random.below(3),
    nameDirs: 1 + random.below(2),
    conf: {
      'dfs.block.size': String(random.pick([3000, 8192, 20_000])),
      'io.bytes.per.checksum': String(random.pick([100, 512])),
      'dfs.write.packet.size': String(random.pick([512, 2048])),
      'dfs.socket.timeout': String(random.pick([4000, 60_000])),
      'fs.checkpoint.period': '10',
    },
  });
  const run = new Run(cluster, random);
  await cluster.run(() => run.play(durationMs));
  return cluster;
}

class Run {
  /** By path: the bytes that the file is to hold, and how many of them are acknowledged. */
  files = new Map();
  isOver = false;
  /** The hosts that a saboteur is busy with. */
  victims = new Set();

  constructor(cluster, random) {
    Object.assign(this, { cluster, random, sim: cluster.sim });
  }

  pause = (min, max = min) => sleep(this.sim.clock, this.random.between(min, max));

  async play(durationMs) {
    const { cluster, sim } = this;
    await cluster.startSecondary();
    const actors = Promise.all([
      ...[1, 2, 3].map((n) => this.writer(n)),
      this.reader(),
      this.saboteur(),
      this.saboteur(),
      this.blackouts(),
    ]);
    await Promise.race([actors, this.pause(durationMs)]);
    this.isOver = true;
    await actors;

    await this.pause(30_000);
    expect(await cluster.hdfs.admin.safeMode('get')).toEqual({ isOn: false, reason: '' });
    for (const path of this.files.keys()) {
      await cluster.hdfs.recoverLease(path).catch((error) => this.excuse(error, 'NOT_FOUND'));
    }
    await this.pause(100_000);
    await this.check();
    expect(sim.events.filter((event) => event.reason?.includes('edits are missing'))).toEqual([]);
  }

  async check() {
    const { cluster } = this;
    const expected = new Set();
    const present = new Map((await cluster.hdfs.list('/')).map((file) => [file.path, file]));
    for (const [path, file] of this.files) {
      const status = present.get(path);
      if (file.exists !== undefined) expect(Boolean(status), `${path} exists`).toBe(file.exists);
      if (!status) continue;
      expect(status.sizeBytes, `the size of ${path}`).toBeGreaterThanOrEqual(file.ackedBytes);
      await cluster.expectStored(path, file.data.subarray(0, status.sizeBytes));
      for (const block of await cluster.blocksOf(path)) expected.add(block.file);
    }
    expect((await fsck(cluster.hdfs, '/')).isHealthy).toBe(true);
    const stored = cluster.nodes.flatMap((host) => cluster.disk(host).files());
    const litter = stored.filter((name) => !expected.has(name.replace('.meta', '')));
    expect(litter.filter((name) => name !== 'version')).toEqual([]);
  }

  excuse(error, ...more) {
    if (![...EXCUSES, ...more].includes(error.code)) throw error;
  }

  async writer(n) {
    const { random } = this;
    const hdfs = this.cluster.client({ host: `writer${n}` });
    const own = [];
    for (let count = 0; !this.isOver; count++) {
      const [action, old] = [random.below(10), own.length > 0 && random.pick(own)];
      try {
        if (old && action === 0) await this.delete(hdfs, own.splice(own.indexOf(old), 1)[0]);
        else if (old && action < 5) await this.append(hdfs, old);
        else own.push(await this.create(hdfs, `/w${n}-${count}`));
      } catch (error) {
        this.excuse(error);
      }
      await this.pause(0, 4000);
    }
    await hdfs.close();
  }

  /** Sets `exists` to what the outcome promises: a lost answer promises nothing. */
  async settle(file, exists, work) {
    file.exists = undefined;
    const result = await work.catch((error) => {
      if (error.code !== 'CONNECTION_LOST') file.exists = !exists;
      throw error;
    });
    file.exists = exists;
    return result;
  }

  async create(hdfs, path) {
    const file = { data: payload(60_000, path), ackedBytes: 0 };
    this.files.set(path, file);
    await this.fill(await this.settle(file, true, hdfs.create(path)), file, 0);
    return path;
  }

  async append(hdfs, path) {
    const file = this.files.get(path);
    await hdfs.recoverLease(path);
    const writer = await hdfs.append(path);
    try {
      const { sizeBytes } = await hdfs.status(path);
      // New bytes, so that what a failed writer left in some replica cannot pass for them.
      const fresh = payload(file.data.length - sizeBytes, this.random.next());
      file.data = Buffer.concat([file.data.subarray(0, sizeBytes), fresh]);
      await this.fill(writer, file, sizeBytes);
    } finally {
      await writer.abort();
    }
  }

  async fill(writer, file, offset) {
    const { random } = this;
    for (let writes = 1 + random.below(4); writes > 0; writes--) {
      const data = file.data.subarray(offset, offset + random.below(7000));
      await writer.write(data);
      offset += data.length;
      if (random.below(2) === 0) {
        await writer.sync();
        file.ackedBytes = offset;
      }
      await this.pause(0, random.pick([5, 3000]));
    }
    if (random.below(8) === 0) return writer.abort();
    await writer.close();
    file.ackedBytes = offset;
  }

  async delete(hdfs, path) {
    const file = this.files.get(path);
    file.isDoomed = true;
    expect(await this.settle(file, false, hdfs.delete(path))).toBe(true);
  }

  async reader() {
    const hdfs = this.cluster.client({ host: 'reader' });
    while (!this.isOver) {
      await this.pause(0, 1500);
      const readable = [...this.files].filter(([, file]) => file.exists);
      if (readable.length === 0) continue;
      const [path, file] = this.random.pick(readable);
      const { ackedBytes } = file;
      try {
        const bytes = await this.cluster.get(path, {}, hdfs);
        expect(bytes.length, `what was read of ${path}`).toBeGreaterThanOrEqual(ackedBytes);
        expectBytes(bytes, file.data.subarray(0, bytes.length), path);
        // What a reader has seen can no more be taken back than what a writer was promised.
        file.ackedBytes = Math.max(file.ackedBytes, bytes.length);
      } catch (error) {
        this.excuse(error, file.isDoomed && 'NOT_FOUND');
      }
    }
    await hdfs.close();
  }

  /** Breaks one thing at a time, and puts it right after a while. */
  async saboteur() {
    const { cluster, random, sim } = this;
    const outage = () => this.pause(0, random.pick([300, 5000, 25_000]));
    const faults = [
      async (host) => {
        cluster.host(host)[random.pick(['kill', 'crash', 'losePower'])]();
        await outage();
      },
      async (host, disk) => {
        const crash = disk.crashAtCall(1 + random.below(12), random.pick(['before', 'after']));
        await outage();
        crash.unsubscribe();
      },
      async (host) => {
        const other = random.pick([undefined, 'master', 'writer1', ...cluster.nodes]);
        sim.network.partition(host, other === host ? undefined : other);
        await outage();
        sim.network.heal(host);
      },
      async (host) => {
        const other = random.pick(['master', 'writer1', 'writer2', 'reader', ...cluster.nodes]);
        const cut = sim.network.afterFrames(1 + random.below(30), { to: host }, () =>
          sim.network.cut(host, other),
        );
        await outage();
        cut.unsubscribe();
      },
      async (_, disk) => {
        disk.fill(random.below(3000));
        await outage();
        disk.makeRoom();
      },
      async (_, disk) => {
        const method = random.pick(['writer.append', 'writer.sync', 'create', 'read', 'rename']);
        disk.fail({ method, times: 1 + random.below(3) });
        await outage();
        disk.repair();
      },
      () => this.flipBit(),
    ];
    while (!this.isOver) {
      await this.pause(0, 5000);
      const host = random.pick(['master', ...cluster.nodes]);
      if (this.victims.has(host)) continue;
      this.victims.add(host);
      const disk = cluster.disk(host, host === 'master' ? random.pick(cluster.nameDirs) : 'data');
      const failures = cluster.events('namenode.failed').length;
      await random.pick(faults)(host, disk);
      await this.pause(50);
      const hasFailed = host === 'master' && cluster.events('namenode.failed').length > failures;
      if (hasFailed) cluster.host(host).kill();
      if (!cluster.host(host).isUp) {
        await (host === 'master' ? cluster.startNameNode() : cluster.startDataNode(host));
      }
      this.victims.delete(host);
    }
  }

  /** Crashes every host at once, just after a commit: what was not synced has no other copy. */
  async blackouts() {
    const { cluster, sim } = this;
    const hosts = ['master', ...cluster.nodes];
    for (await this.pause(0, 30_000); !this.isOver; await this.pause(10_000, 40_000)) {
      for (const host of hosts) {
        while (this.victims.has(host)) await this.pause(100);
        this.victims.add(host);
      }
      const commits$ = sim.events$.pipe(filter(({ type }) => type === 'block.committed'));
      await firstValueFrom(merge(commits$, timer(5000, sim.clock)));
      await this.pause(0, 12);
      for (const host of hosts) cluster.host(host).crash();
      await this.pause(0, 2000);
      await Promise.all([
        cluster.startNameNode(),
        ...cluster.nodes.map((host) => cluster.startDataNode(host)),
      ]);
      this.victims.clear();
    }
  }

  /** Damages one replica of a block that can spare it: one that is finished, and whole on others. */
  async flipBit() {
    const { cluster, random } = this;
    const paths = [...this.files].filter(([, file]) => file.exists && !file.isDoomed);
    if (paths.length === 0) return;
    const [path, file] = random.pick(paths);
    const blocks = await cluster.blocksOf(path).catch((error) => this.excuse(error, 'NOT_FOUND'));
    const finished = blocks?.slice(0, -1).filter(({ hosts }) => hosts.length >= 2) ?? [];
    if (finished.length === 0 || file.wasFlipped) return;
    file.wasFlipped = true;
    const block = random.pick(finished);
    const disk = cluster.disk(random.pick(block.hosts));
    const name = random.pick([block.file, block.file, `${block.file}.meta`]);
    if (disk.files().includes(name)) disk.flipBit(name);
  }
}

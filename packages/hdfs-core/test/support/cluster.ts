import {
  connectHdfs,
  fsck,
  startDataNode,
  startNameNode,
  startSecondaryNameNode,
} from '@howdah/hdfs-core';
import { readAll } from '@howdah/io';
import { createSecret, credentialsFor } from '@howdah/rpc';
import { seededRandom, Simulation } from '@howdah/simulator';
import { expect } from 'vitest';

export const NAMENODE = 'master:8020';

/** Bytes that depend only on the seed. */
export const payload = (sizeBytes, seed = 0) => seededRandom(`payload ${seed}`).bytes(sizeBytes);

/** Compares bytes without printing megabytes when they differ. */
export function expectBytes(actual, expected, what = 'the bytes') {
  expect(actual.length, `the length of ${what}`).toBe(expected.length);
  expect(Buffer.compare(actual, expected), `the order of ${what} against those written`).toBe(0);
}

/**
 * The production daemons on simulated hosts: `master`, `secondary`, and `node1`, `node2`, ... spread
 * over the racks. Its methods only start things; wrap them in `run` to drive the clock.
 */
export class SimulatedHdfs {
  /** The latest incarnation of each daemon, by host. */
  daemons = new Map();
  #storages = new Map();

  constructor({ seed = 1, nodes = 3, racks = 2, nameDirs = 1, conf = {}, hardware = {} } = {}) {
    this.sim = new Simulation(seed, hardware);
    this.secret = createSecret('owner', this.sim.random);
    this.conf = conf;
    this.racks = racks;
    this.nodes = Array.from({ length: nodes }, (_, i) => `node${i + 1}`);
    this.nameDirs = Array.from({ length: nameDirs }, (_, i) => `name${i + 1}`);
    /** The owner's client, on a host of its own. */
    this.hdfs = this.client();
  }

  run = (work, limitMs) => this.sim.run(work, limitMs);
  host = (name) => this.sim.host(name);
  disk = (host, name = 'data') => this.sim.host(host).disk(name);
  /** The events of one type so far. */
  events = (type) => this.sim.events.filter((event) => event.type === type);

  locationOf(host) {
    return { host, rack: `/rack${((Number(host.replace(/\D/g, '')) - 1) % this.racks) + 1}` };
  }

  /** A client on `host`, which knows where it is if that is a DataNode's. */
  client({ host = 'laptop', user = 'owner', conf = {} } = {}) {
    return connectHdfs(this.host(host).environment({ ...this.conf, ...conf }), {
      nameNode: NAMENODE,
      credentials: credentialsFor(this.secret, user),
      location: host.startsWith('node') ? this.locationOf(host) : undefined,
    });
  }

  async #start(host, disks, start, environment = this.host(host).environment(this.conf)) {
    const storages = disks.map((name) => this.disk(host, name).open());
    this.#storages.set(host, storages);
    try {
      const daemon = await start(environment, storages);
      this.daemons.set(host, daemon);
      return daemon;
    } catch (error) {
      await Promise.all(storages.map((storage) => storage.close()));
      throw error;
    }
  }

  startNameNode(options = {}, customEnvironment = undefined) {
    const start = (environment, storages) =>
      startNameNode(environment, { secret: this.secret, storages, address: NAMENODE, ...options });
    return this.#start('master', this.nameDirs, start, customEnvironment);
  }

  startDataNode(host) {
    const options = { secret: this.secret, location: this.locationOf(host), nameNode: NAMENODE };
    return this.#start(host, ['data'], (environment, [storage]) =>
      startDataNode(environment, { ...options, storage }),
    );
  }

  startSecondary() {
    return this.#start('secondary', ['data'], (environment, [storage]) =>
      startSecondaryNameNode(environment, { secret: this.secret, storage, nameNode: NAMENODE }),
    );
  }

  /** Starts the NameNode and every DataNode, and waits for the block reports. */
  async startAll() {
    await Promise.all([
      this.startNameNode(),
      ...this.nodes.map(async (host) => (await this.startDataNode(host)).ready),
    ]);
  }

  /** Stops a daemon cleanly, and closes its disks. */
  async stop(host) {
    await this.daemons.get(host).stop();
    await Promise.all(this.#storages.get(host).map((storage) => storage.close()));
  }

  /** Crashes the NameNode's host, and starts it again. */
  bounceNameNode() {
    this.host('master').crash();
    return this.startNameNode();
  }

  async put(path, data, options = {}, hdfs = this.hdfs) {
    const writer = await hdfs.create(path, options);
    await writer.write(data);
    await writer.close();
  }

  get(path, range = {}, hdfs = this.hdfs) {
    return readAll(hdfs.read(path, range));
  }

  /** For each block of a file: its file name on a DataNode, and the hosts with a good replica. */
  async blocksOf(path) {
    const blocks = [];
    await fsck(this.hdfs, path, {
      openForWrite: true,
      onEntry: (entry) => void blocks.push(...entry.blocks),
    });
    return blocks.map((block) => ({
      ...block,
      file: `blk_${block.id}`,
      hosts: block.replicas.map(({ host }) => host).sort(),
    }));
  }

  /** The hosts that have a file on their disks, whatever the NameNode thinks. */
  hostsWith(file) {
    return this.nodes.filter((host) => this.disk(host).files().includes(file));
  }

  /** Expects every block of a file on exactly `replicas` disks, with the right bytes on each. */
  async expectStored(path, data, replicas = 3) {
    let offset = 0;
    for (const { file, hosts, sizeBytes } of await this.blocksOf(path)) {
      expect(hosts, `the replicas of ${file} of ${path}`).toHaveLength(replicas);
      const onLiveDisks = this.hostsWith(file).filter((host) => this.host(host).isUp);
      expect(onLiveDisks, `the disks with ${file} of ${path}`).toEqual(hosts);
      for (const host of hosts) {
        const stored = this.disk(host).contents(file).subarray(0, sizeBytes);
        expectBytes(stored, data.subarray(offset, offset + sizeBytes), `${file} on ${host}`);
      }
      offset += sizeBytes;
    }
    expectBytes(await this.get(path), data, path);
  }
}

/** A started {@link SimulatedHdfs}. */
export async function startHdfs(options = {}) {
  const cluster = new SimulatedHdfs(options);
  await cluster.run(cluster.startAll());
  return cluster;
}

/** A test body that runs on a started cluster while the clock is driven. `pause` lets time pass. */
export function onHdfs(options, body) {
  return async () => {
    const cluster = await startHdfs(options);
    const pause = (ms) => new Promise((resolve) => cluster.sim.clock.schedule(resolve, ms));
    await cluster.run(() => body(cluster, pause), 1e9);
  };
}

/** The error that `work` ends with. */
export function failureOf(work) {
  return work.then(
    () => expect.unreachable('It should have failed.'),
    (error) => error,
  );
}

/** The code of the error that `work` ends with. */
export const codeOf = async (work) => (await failureOf(work)).code;

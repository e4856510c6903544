import { connectCluster, connector } from '@howdah/cluster';
import { inProcessLauncher, JobLoader, startJobTracker, startTaskTracker } from '@howdah/mr-core';
import { credentialsFor } from '@howdah/rpc';
import { sleep } from '@howdah/flow';
import { fifo } from '@howdah/scheduler-fifo';
import { filter, firstValueFrom } from 'rxjs';
import { STAGING_ROOT } from '../../../cluster/src/wiring.js';
import { NAMENODE, SimulatedHdfs } from '../../../hdfs-core/test/support/cluster.js';
import { sum, words } from '../../../cluster/test/support.js';

export const JOBTRACKER = 'jobtracker:8021';

/** Lines of four bytes, of which `lineEach` makes a map each: `w00`, `w01`, `w02`, `w00`, ... */
export const lines = (count) => Array.from({ length: count }, (_, i) => `w0${i % 3}\n`).join('');
export const lineEach = { 'mapred.max.split.size': '4' };
export const lateReduces = { 'mapred.reduce.slowstart.completed.maps': '1' };
/** Any failure that counts fails the job. */
export const strict = { 'mapred.map.max.attempts': '1', 'mapred.reduce.max.attempts': '1' };

/** The end of an attempt's id, such as `m_000001_0`. */
export const short = (attempt) => attempt.split('_').slice(3).join('_');
export const isFirst = ({ attempt }) => attempt.endsWith('_0');
export const never = () => new Promise(() => undefined);
export const countersOf = (status) =>
  Object.fromEntries(status.counters.map(({ name, value }) => [name, value]));

/**
 * The production daemons, each on a simulated host of its own: `master` (the NameNode),
 * `jobtracker`, and for each node its DataNode on `node1` and its TaskTracker on `node1-tt`.
 */
export class SimulatedCluster extends SimulatedHdfs {
  loader = new JobLoader();
  /** The host of every attempt that has started. */
  hostOf = new Map();

  /** @param launcher - Takes a node's launcher and its name, and returns the one to use. */
  constructor({
    scheduler = fifo,
    slots = { map: 2, reduce: 2 },
    launcher = (own, _node) => own,
    tracker = (_node) => ({}),
    ...options
  } = {}) {
    super(options);
    Object.assign(this, { scheduler, slots, launcher, tracker });
    this.owner = this.user('owner');
    this.sim.events$.subscribe(({ type, attempt, host }) => {
      if (type === 'attempt.assigned') this.hostOf.set(attempt, host);
    });
  }

  now = () => this.sim.clock.now();
  pause = (durationMs) => sleep(this.sim.clock, durationMs);
  /** The next event of a type for which `test` holds. */
  next = (type, test = (_event) => true) =>
    firstValueFrom(this.sim.events$.pipe(filter((event) => event.type === type && test(event))));

  /** A user's client, on the laptop. */
  user(name) {
    const credentials = credentialsFor(this.secret, name);
    const options = {
      credentials,
      nameNode: NAMENODE,
      jobTracker: JOBTRACKER,
      loader: this.loader,
    };
    return connectCluster(this.host('laptop').environment(this.conf), options);
  }

  /** The same, for a user who has a home folder. */
  async addUser(name) {
    await this.hdfs.mkdirs(`/user/${name}`);
    await this.hdfs.setOwner(`/user/${name}`, { owner: name });
    return this.user(name);
  }

  #connect(environment, location?) {
    const credentialsOf = (user) => credentialsFor(this.secret, user);
    return connector(environment, { nameNode: NAMENODE, credentialsOf, location });
  }

  /** @param adapt - Takes the JobTracker's environment, and returns the one to use. */
  async startJobTracker(adapt = (environment) => environment) {
    const environment = adapt(this.host('jobtracker').environment(this.conf));
    return (this.jobTracker = await startJobTracker(environment, {
      secret: this.secret,
      scheduler: this.scheduler(),
      connect: this.#connect(environment),
      stagingRoot: STAGING_ROOT,
      address: JOBTRACKER,
    }));
  }

  startTaskTracker(node) {
    const environment = this.host(`${node}-tt`).environment(this.conf);
    const location = this.locationOf(node);
    const connect = this.#connect(environment, location);
    const own = inProcessLauncher({ clock: environment.clock, connect, loader: this.loader });
    return startTaskTracker(environment, {
      secret: this.secret,
      jobTracker: JOBTRACKER,
      slots: this.slots,
      launcher: this.launcher(own, node),
      location,
      connect,
      ...this.tracker(node),
    });
  }

  async startMapReduce() {
    await this.startJobTracker();
    await Promise.all(this.nodes.map(async (node) => (await this.startTaskTracker(node)).ready));
  }

  bounceJobTracker() {
    this.host('jobtracker').kill();
    return this.startJobTracker();
  }

  /** A word count whose functions first wait for `beforeMap(context)` and `beforeReduce(context)`. */
  wordCount(beforeMap = (_context): unknown => 0, beforeReduce = (_context): unknown => 0) {
    return {
      async map(offset, line, context) {
        await beforeMap(context);
        return words(offset, line);
      },
      async reduce(word, counts, context) {
        await beforeReduce(context);
        return sum(word, counts);
      },
    };
  }

  /** Runs a job with a map for each of `maps` lines, and resolves to its status. */
  async runJob(
    job,
    {
      maps = 3,
      text = lines(maps),
      conf = {},
      output = '/out',
      client = this.owner,
      ...request
    } = {},
  ) {
    const input = `/in${(this.inputCount = (this.inputCount ?? 0) + 1)}`;
    await this.put(input, Buffer.from(text));
    return client.runJob({ job, input, output, conf: { ...lineEach, ...conf }, ...request });
  }

  /** Every file below a folder as text, by its place there. An empty folder's name ends in a slash. */
  async tree(folder = '/out') {
    const files = {};
    for (const { path, type } of await this.hdfs.list(folder)) {
      const name = path.slice(folder.length + 1);
      if (type === 'file') files[name] = Buffer.from(await this.get(path)).toString();
      else {
        const inner = Object.entries(await this.tree(path));
        for (const [rest, text] of inner.length ? inner : [['', '']])
          files[`${name}/${rest}`] = text;
      }
    }
    return files;
  }

  exists = (path) =>
    this.hdfs.status(path).then(
      () => true,
      (error) => (error.code === 'NOT_FOUND' ? false : Promise.reject(error)),
    );
  /** How each attempt has ended, by its short name. */
  attemptStates = () =>
    Object.fromEntries(
      this.events('attempt.ended').map(({ attempt, state }) => [short(attempt), state]),
    );
}

/** The output of a word count of `lines(maps)`, with one reduce. */
export function counted(maps) {
  const counts = [0, 1, 2].map((word) => `w0${word}\t${Math.ceil((maps - word) / 3)}\n`);
  return { _SUCCESS: '', 'part-r-00000': counts.slice(0, maps).join('') };
}

/** Runs `body` on a started cluster while the clock is driven. */
export function simulate(options, body) {
  const cluster = new SimulatedCluster(options);
  return cluster.run(async () => {
    await cluster.startAll();
    await cluster.startMapReduce();
    return body(cluster);
  }, 1e8);
}

/** The same, as the body of a test. */
export const onCluster = (options, body) => () => simulate(options, body);

import {
  HowdahError,
  readSettings,
  reporter,
  type Address,
  type AttemptId,
  type Environment,
  type MapOutput,
  type NodeLocation,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import { implement, serve, type ClusterSecret, type Target } from '@howdah/rpc';
import { BehaviorSubject } from 'rxjs';
import { jobOf } from '../ids.js';
import type { Connect } from '../paths.js';
import { InterTrackerProtocol, ShuffleProtocol } from '../protocols.js';
import { trackerSettings } from '../control-settings.js';
import { heartbeats } from './heartbeats.js';
import { LocalWork } from './local-work.js';

/** What a TaskTracker is made of. */
export interface TaskTrackerOptions {
  /** What callers must prove. */
  readonly secret: ClusterSecret;
  /** Where it stands. Give it the host of the DataNode beside it. */
  readonly location: NodeLocation;
  /** Where the JobTracker is. */
  readonly jobTracker: Target;
  /** Runs its attempts. The TaskTracker closes it. */
  readonly launcher: TaskLauncher;
  /** Reaches the cluster from this node. */
  readonly connect: Connect;
  /** Its slots, unless the configuration says otherwise. */
  readonly slots: Readonly<Record<TaskType, number>>;
  /** Where to serve map output; a free address by default. */
  readonly address?: Address;
}

/** A running TaskTracker. */
export interface TaskTracker {
  /** Where reduces fetch map output. */
  readonly address: Address;
  /** Resolves once the JobTracker knows of it. */
  readonly ready: Promise<void>;
  /** Kills its attempts, removes their files and stops. */
  stop(): Promise<void>;
}

/** Starts a worker of MapReduce. It keeps trying the JobTracker, which need not be up yet. */
export async function startTaskTracker(
  environment: Environment,
  { secret, location, launcher, address, ...options }: TaskTrackerOptions,
): Promise<TaskTracker> {
  const { clock, conf } = environment;
  const { mapSlots, reduceSlots, heartbeatMs } = readSettings(trackerSettings, conf);
  const name = `tasktracker:${location.host}`;
  const report = reporter(environment, name);
  const access = options.connect(secret.owner, conf);
  const jobTracker = access.rpc.stub(InterTrackerProtocol, options.jobTracker);
  const isDue$ = new BehaviorSubject(false);
  const work = new LocalWork(
    {
      launcher,
      report,
      mapCompletions: (job, from, signal) =>
        jobTracker.getMapCompletions({ job, from }, { signal }),
      announce: () => isDue$.next(true),
    },
    access,
  );

  function mapOutputFor(user: string, attempt: AttemptId, partition: number): Promise<MapOutput> {
    if (user !== secret.owner && user !== work.userOf(jobOf(attempt))) {
      throw new HowdahError('PERMISSION_DENIED', `${attempt} is not of a job of ${user}'s here.`);
    }
    return launcher.mapOutput(attempt, partition);
  }

  const shuffle = implement(ShuffleProtocol, {
    async mapOutputSize({ attempt, partition }, { user }) {
      return { sizeBytes: (await mapOutputFor(user, attempt, partition)).sizeBytes };
    },
    async mapOutput({ attempt, partition }, channel, { user }) {
      const { chunks } = await mapOutputFor(user, attempt, partition);
      for await (const data of chunks) await channel.send({ data });
    },
  });
  const server = await serve(environment, { secret, name, address }, [shuffle]);

  const slots = { map: mapSlots ?? options.slots.map, reduce: reduceSlots ?? options.slots.reduce };
  const tracker = { ...location, address: server.address, slots };
  let markReady = (): void => undefined;
  const ready = new Promise<void>((resolve) => (markReady = resolve));
  const beating = heartbeats({
    jobTracker,
    tracker,
    work,
    isDue$,
    intervalMs: heartbeatMs,
    clock,
    report,
  }).subscribe(({ actions }) => {
    markReady();
    for (const action of actions) work.obey(action);
  });

  return {
    address: server.address,
    ready,
    async stop() {
      beating.unsubscribe();
      access.close();
      await work.close();
      await server.close();
    },
  };
}

import {
  readSettings,
  reporter,
  type Address,
  type Environment,
  type NodeLocation,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import { serve, type ClusterSecret, type Target } from '@howdah/rpc';
import { sleep } from '@howdah/flow';
import { BehaviorSubject } from 'rxjs';
import { trackerExpiryMs, trackerSettings } from '../control-settings.js';
import { randomName } from '../ids.js';
import type { Connect } from '../paths.js';
import { InterTrackerProtocol } from '../protocols.js';
import { heartbeats } from './heartbeats.js';
import type { AttemptHost } from './local-attempt.js';
import { LocalWork } from './local-work.js';
import { watchMemory } from './memory-watch.js';
import { trackerServices } from './services.js';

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
  /** Its machine's memory, in MiB. A task that asks for more does not run here. */
  readonly memoryMb?: number;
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
  const { clock, random, conf } = environment;
  const settings = readSettings(trackerSettings, conf);
  const { mapSlots, reduceSlots, heartbeatMs } = settings;
  const name = `tasktracker:${location.host}`;
  const report = reporter(environment, name);
  const access = options.connect(secret.owner, conf);
  const jobTracker = access.rpc.stub(InterTrackerProtocol, options.jobTracker);
  const isDue$ = new BehaviorSubject(false);
  const host: AttemptHost = {
    launcher,
    clock,
    report,
    announce: () => isDue$.next(true),
    async mapCompletions(job, from, signal) {
      // If the JobTracker stays away or has forgotten the job, a heartbeat ends the attempt.
      for (;;) {
        signal.throwIfAborted();
        const completions = await jobTracker
          .getMapCompletions({ job, from }, { signal })
          .catch(() => sleep(clock, heartbeatMs, signal));
        if (completions?.length) return completions;
      }
    },
  };
  const work = new LocalWork(host, access);
  const services = trackerServices({ owner: secret.owner, launcher, work, jobTracker });
  const server = await serve(environment, { secret, name, address }, services);

  const tracker = {
    ...location,
    address: server.address,
    life: randomName(random),
    slots: { map: mapSlots ?? options.slots.map, reduce: reduceSlots ?? options.slots.reduce },
    memoryMb: options.memoryMb,
  };
  let markReady = (): void => undefined;
  const ready = new Promise<void>((resolve) => (markReady = resolve));
  const pace = { intervalMs: heartbeatMs, timeoutMs: trackerExpiryMs(settings) / 2 };
  const running = heartbeats({
    jobTracker,
    tracker,
    work,
    isDue$,
    clock,
    report,
    ...pace,
  }).subscribe(({ actions }) => {
    markReady();
    for (const action of actions) work.obey(action);
  });
  running.add(watchMemory(work, host, settings.memoryCheckMs).subscribe());

  return {
    address: server.address,
    ready,
    async stop() {
      running.unsubscribe();
      access.close();
      await work.clear();
      await launcher.close();
      await server.close();
    },
  };
}

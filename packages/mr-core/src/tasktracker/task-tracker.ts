import {
  randomName,
  readSettings,
  reporter,
  type Address,
  type Environment,
  type NodeLocation,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { serve, type ClusterSecret, type Target } from '@howdah/rpc';
import { BehaviorSubject } from 'rxjs';
import { trackerExpiryMs, trackerSettings } from '../control-settings.js';
import type { Connect } from '../access.js';
import { InterTrackerProtocol } from '../protocols.js';
import { heartbeats } from './heartbeats.js';
import type { AttemptHost } from './local-attempt.js';
import { LocalWork } from './local-work.js';
import { watchMemory } from './memory-watch.js';
import { trackerServices } from './services.js';

/** The options of {@link startTaskTracker}. */
export interface TaskTrackerOptions {
  /** The cluster's secret. Every caller must have credentials that were made from it. */
  readonly secret: ClusterSecret;
  /** Its host and rack. Use those of the DataNode on the same machine, so that maps can be node-local. */
  readonly location: NodeLocation;
  /** The JobTracker's address, or a function that looks it up. */
  readonly jobTracker: Target;
  /** Runs its attempts. The TaskTracker closes it. */
  readonly launcher: TaskLauncher;
  /** Opens the file systems from this node. */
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

/**
 * Starts a worker of MapReduce. It sends heartbeats to the JobTracker, runs the attempts that the
 * responses give it, and serves its maps' output to reduces. The JobTracker need not be up yet.
 *
 * ```text
 * JobTracker <--heartbeat--- +-------------+ --run--------> TaskLauncher --> attempts
 *            ---actions----> | TaskTracker | <--umbilical----------------------+
 * reduces <----map output--- +-------------+
 * ```
 *
 * @example
 * ```ts
 * const taskTracker = await startTaskTracker(environment, {
 *   secret,
 *   connect,
 *   jobTracker: jobTracker.address,
 *   location: { host: 'node1', rack: '/rack1' },
 *   slots: { map: 2, reduce: 1 },
 *   launcher: inProcessLauncher({ clock: environment.clock, connect, loader }),
 * });
 * await taskTracker.ready;
 * ```
 *
 * @see [How a job runs](manual:mapreduce)
 * @see [MR-18](manual:spec/mapreduce#mr-18)
 * @see [MR-23](manual:spec/mapreduce#mr-23)
 */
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
    requestHeartbeat: () => isDue$.next(true),
    async mapCompletions(job, from, signal) {
      // If the JobTracker stays unavailable or has forgotten the job, a heartbeat ends the attempt.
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
  const timeoutMs = trackerExpiryMs(settings) / 2;
  const running = heartbeats({
    status: () => ({ tracker, ...work.summary() }),
    send: (heartbeat) => jobTracker.heartbeat(heartbeat, { timeoutMs }),
    onAnswered: ({ attempts }) => work.acknowledge(attempts),
    awaitRequest: () => jobTracker.awaitOrders({ host: tracker.host }),
    reinitialize: () => work.clear(),
    isDue$,
    intervalMs: heartbeatMs,
    clock,
    report,
  }).subscribe(({ actions }) => {
    markReady();
    for (const action of actions) work.perform(action);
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

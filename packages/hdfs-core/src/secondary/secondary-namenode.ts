import {
  HowdahError,
  messageOf,
  readSettings,
  reporter,
  type Environment,
  type Storage,
} from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { credentialsFor, RpcClient, type ClusterSecret, type Target } from '@howdah/rpc';
import { Mutex } from 'async-mutex';
import { exhaustMap, timer } from 'rxjs';
import { CHECKPOINT_IMAGE, UNFINISHED_IMAGE } from '../namenode/storage/name-files.js';
import { CheckpointProtocol } from '../protocol/checkpoint-protocol.js';
import { hdfsSettings } from '../settings.js';
import { Checkpointer } from './checkpointer.js';

/** What a SecondaryNameNode is started with. */
export interface SecondaryNameNodeOptions {
  /** The NameNode's secret. Only the cluster's owner may make checkpoints. */
  readonly secret: ClusterSecret;
  /** Where it keeps the latest checkpoint. It locks it; the caller closes it. */
  readonly storage: Storage;
  readonly nameNode: Target;
}

/** A running SecondaryNameNode. It makes checkpoints, and is not a standby for the NameNode. */
export interface SecondaryNameNode {
  /** Makes a checkpoint now, and returns the number of the last edit in it. */
  checkpoint(): Promise<number>;
  /** Leaves no timer or connection. It can be called twice. */
  stop(): Promise<void>;
}

/**
 * Starts a SecondaryNameNode, which keeps the NameNode's edit log short by merging it into the image.
 * The NameNode need not be running yet: a checkpoint that fails is reported, and tried again.
 *
 * ```text
 *   NameNode                           SecondaryNameNode
 *   1. begins a new log segment
 *      old image and segments  ──────► 2. merges them
 *                                      3. saves the new image
 *   4. installs the new image  ◄──────
 * ```
 *
 * @example
 * ```ts
 * const options = { ...nameNode.connectOptions(), storage: memory() };
 * const secondary = await startSecondaryNameNode(environment, options);
 * await secondary.checkpoint();
 * await secondary.stop();
 * ```
 *
 * @throws `STORAGE_LOCKED`, `INCOMPATIBLE_STORAGE`
 * @see [The edit log and checkpoints](manual:checkpoints)
 * @see [HDFS-30](manual:spec/hdfs#hdfs-30)
 */
export async function startSecondaryNameNode(
  environment: Environment,
  { secret, storage, nameNode }: SecondaryNameNodeOptions,
): Promise<SecondaryNameNode> {
  const { clock } = environment;
  const settings = readSettings(hdfsSettings, environment.conf);
  const report = reporter(environment, 'secondarynamenode');
  await storage.lock();
  const names = await storage.list();
  const unknownFile = names.find((name) => name !== CHECKPOINT_IMAGE && name !== UNFINISHED_IMAGE);
  if (unknownFile !== undefined) {
    throw new HowdahError(
      'INCOMPATIBLE_STORAGE',
      `${storage.location ?? 'The storage'} holds ${unknownFile}, which is not a SecondaryNameNode's. ` +
        'Give it a folder of its own.',
    );
  }
  const rpc = new RpcClient(environment, credentialsFor(secret));
  const checkpointer = new Checkpointer(rpc.stub(CheckpointProtocol, nameNode), storage, report);
  // A copy that a later release wrote is refused now, not at each checkpoint.
  await checkpointer.readOwnCopy();
  const mutex = new Mutex();
  let dueAtMs = clock.now() + settings.checkpointSeconds * 1000;

  async function checkpoint(reason: string): Promise<number> {
    const txid = await checkpointer.run(reason);
    dueAtMs = clock.now() + settings.checkpointSeconds * 1000;
    return txid;
  }
  async function checkpointIfDue(): Promise<void> {
    const reason = await checkpointer.whyDue(settings, clock.now() >= dueAtMs);
    if (reason) await checkpoint(reason);
  }
  const reportFailure = (error: unknown): void => {
    if (!polling.closed) report({ type: 'checkpoint.failed', reason: messageOf(error) });
  };
  const pollMs = 1000 * Math.min(settings.checkpointPollSeconds, settings.checkpointSeconds);
  const polling = timer(0, pollMs, clock)
    .pipe(exhaustMap(() => mutex.runExclusive(checkpointIfDue).catch(reportFailure)))
    .subscribe();

  return {
    checkpoint: () => mutex.runExclusive(() => checkpoint('A caller asked for it.')),
    stop() {
      polling.unsubscribe();
      rpc.close();
      return mutex.runExclusive(ignore);
    },
  };
}

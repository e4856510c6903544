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
  /** What it proves. */
  readonly secret: ClusterSecret;
  /** Where it keeps the latest checkpoint. It locks it; the caller closes it. */
  readonly storage: Storage;
  /** Where the NameNode is. */
  readonly nameNode: Target;
}

/** A running SecondaryNameNode. It makes checkpoints, and never serves. */
export interface SecondaryNameNode {
  /** Makes a checkpoint now, and returns the number of the last edit in it. */
  checkpoint(): Promise<number>;
  /** Leaves no timer or connection. Safe to repeat. */
  stop(): Promise<void>;
}

/**
 * Starts a SecondaryNameNode. It needs no NameNode yet: what fails is reported, and tried again.
 * @throws `STORAGE_LOCKED`, `INCOMPATIBLE_STORAGE`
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
  const foreign = names.find((name) => name !== CHECKPOINT_IMAGE && name !== UNFINISHED_IMAGE);
  if (foreign !== undefined) {
    throw new HowdahError(
      'INCOMPATIBLE_STORAGE',
      `${storage.location ?? 'The storage'} holds ${foreign}, which is not a SecondaryNameNode's. ` +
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
  async function look(): Promise<void> {
    const reason = await checkpointer.whyDue(settings, clock.now() >= dueAtMs);
    if (reason) await checkpoint(reason);
  }
  const complain = (error: unknown): void => {
    if (!looking.closed) report({ type: 'checkpoint.failed', reason: messageOf(error) });
  };
  const pollMs = 1000 * Math.min(settings.checkpointPollSeconds, settings.checkpointSeconds);
  const looking = timer(0, pollMs, clock)
    .pipe(exhaustMap(() => mutex.runExclusive(look).catch(complain)))
    .subscribe();

  return {
    checkpoint: () => mutex.runExclusive(() => checkpoint('Somebody asked for it.')),
    stop() {
      looking.unsubscribe();
      rpc.close();
      return mutex.runExclusive(ignore);
    },
  };
}

import {
  readSettings,
  reporter,
  type Address,
  type Environment,
  type HowdahError,
  type Storage,
} from '@howdah/contracts';
import { credentialsFor, serve, type ClusterSecret } from '@howdah/rpc';
import { concatMap, from, interval, map, timer } from 'rxjs';
import { connectHdfs } from '../client/hdfs-client.js';
import { randomId } from '../common/ids.js';
import { hdfsSettings, type HdfsSettings } from '../settings.js';
import { emptyTrash } from '../tools/trash.js';
import { applyEdit } from './namespace/apply-edit.js';
import { Namespace } from './namespace/namespace.js';
import { Namesystem } from './namesystem.js';
import { adminService } from './services/admin-service.js';
import { Checkpoints, checkpointService } from './services/checkpoint-service.js';
import { clientService } from './services/client-service.js';
import { datanodeService } from './services/datanode-service.js';
import { recover } from './storage/recover.js';

/** What a NameNode is started with. */
export interface NameNodeOptions {
  /** What every caller must prove. */
  readonly secret: ClusterSecret;
  /** The name directories. It locks them, and formats them if all are empty; the caller closes them. */
  readonly storages: readonly Storage[];
  /** Where to listen; a free address by default. */
  readonly address?: Address;
  /** A SecondaryNameNode's storage, to start from when every name directory is empty. */
  readonly importCheckpoint?: Storage;
  /** Called before empty name directories are formatted. It throws if they should not be. */
  readonly beforeFormat?: () => void;
}

/** A running NameNode. */
export interface NameNode {
  /** Where it listens. */
  readonly address: Address;
  /** Resolves if it stops by itself, which it does when its last name directory fails. */
  readonly failure: Promise<HowdahError>;
  /** Finishes the edits under way, and leaves no timer or connection. Safe to repeat. */
  stop(): Promise<void>;
}

/**
 * Loads or formats a namespace, and serves it.
 * @throws `STORAGE_LOCKED`, `CORRUPT_DATA`, `INCOMPATIBLE_STORAGE`, `ADDRESS_IN_USE`
 */
export async function startNameNode(
  environment: Environment,
  { secret, storages, address, importCheckpoint, beforeFormat }: NameNodeOptions,
): Promise<NameNode> {
  const { clock } = environment;
  const settings = readSettings(hdfsSettings, environment.conf);
  const report = reporter(environment, 'namenode');
  const origins = {
    format() {
      beforeFormat?.();
      return format(environment, secret.owner, settings);
    },
    checkpoint: importCheckpoint,
    nowMs: clock.now(),
  };
  const recovered = await recover(storages, origins, report);
  const { namespace, log, origin } = recovered;
  report({
    type: 'namenode.started',
    txid: namespace.txid,
    reason: `The namespace was ${origin}.`,
  });

  const system = new Namesystem(environment, recovered, secret, settings, report);
  const checkpoints = new Checkpoints(system);
  const services = [
    clientService(system),
    adminService(system, checkpoints),
    datanodeService(system),
    checkpointService(checkpoints, settings.socketTimeoutMs),
  ];
  const listener = await serve(environment, { secret, name: 'namenode', address }, services).catch(
    (error: unknown) => log.close().then(() => Promise.reject(error)),
  );

  const tickMs = Math.min(settings.heartbeatSeconds * 1000, settings.recheckMs);
  const running = interval(tickMs, clock).subscribe(() => system.tick(tickMs));
  if (settings.trashMinutes > 0) {
    const hdfs = connectHdfs(environment, {
      nameNode: listener.address,
      credentials: credentialsFor(secret),
    });
    running.add(emptyTrash(hdfs, settings.trashMinutes * 60_000, clock, report).subscribe());
    running.add(() => void hdfs.close());
  }
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    running.unsubscribe();
    return (stopped ??= listener
      .close()
      .then(() => checkpoints.idle())
      .then(() => log.close()));
  };

  // The pause lets the last refusals leave before the connections close.
  const failure$ = from(log.failure).pipe(
    concatMap((error) => timer(0, clock).pipe(map(() => error))),
  );
  const failure = new Promise<HowdahError>((resolve) => {
    running.add(
      failure$.subscribe((error) => {
        report({ type: 'namenode.failed', reason: error.message });
        void stop().then(() => resolve(error));
      }),
    );
  });
  return { address: listener.address, failure, stop };
}

/** A new namespace, with a home for its owner. */
function format({ clock, random }: Environment, owner: string, settings: HdfsSettings): Namespace {
  const timeMs = Math.floor(clock.now());
  const mode = 0o755;
  const namespace = new Namespace(
    randomId(random),
    { owner, group: settings.supergroup, mode },
    timeMs,
  );
  applyEdit(namespace, { op: 'mkdirs', path: `/user/${owner}`, owner, mode, timeMs });
  return namespace;
}

import {
  formatPath,
  HowdahError,
  type Configuration,
  type FileSystem,
  type QualifiedPath,
  type RemoteLogins,
} from '@howdah/contracts';
import type { RpcClient } from '@howdah/rpc';

/** All that one user can reach. */
export interface Access {
  /** The file systems, seen with that user's rights. */
  readonly fileSystems: readonly FileSystem[];
  /** Calls daemons as that user. */
  readonly rpc: RpcClient;
  /** Closes its connections. */
  close(): void;
}

/**
 * Opens a user's {@link Access}. `conf` sets such things as the block size of new files. Another
 * cluster is within reach only if `logins` has it.
 */
export type Connect = (user: string, conf: Configuration, logins?: RemoteLogins) => Access;

/**
 * The file system that holds `path`.
 * @throws `UNSUPPORTED`
 */
export function fileSystemOf({ fileSystems }: Access, path: QualifiedPath): FileSystem {
  const found = fileSystems.find(
    ({ scheme, authority }) => scheme === path.scheme && authority === path.authority,
  );
  if (found) return found;
  const known = fileSystems.map(({ scheme }) => `${scheme}:`).join(' or ');
  throw new HowdahError('UNSUPPORTED', `Cannot reach ${formatPath(path)}. Use ${known} paths.`);
}

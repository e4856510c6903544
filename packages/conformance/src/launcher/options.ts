import { connector } from '@howdah/cluster';
import type { Address } from '@howdah/contracts';
import { localFileSystem } from '@howdah/fs-local';
import type { LauncherOptions } from '@howdah/launcher-process';
import { nodeJobLoader } from '@howdah/loader';
import { credentialsFor, type ClusterSecret, type Credentials } from '@howdah/rpc';
import { systemEnvironment } from '@howdah/system';
import { tcp } from '@howdah/transport-tcp';
import { remoteFileSystems } from '@howdah/webhdfs/client';

/** What a TaskTracker knows of its cluster. */
export interface KnownCluster {
  readonly secret: ClusterSecret;
  /** A clause may change it, as a restart of the NameNode does. */
  nameNode: Address;
}

/** What a TaskTracker gives to the factory. */
export function launcherOptions(directory: string, cluster: KnownCluster): LauncherOptions {
  const environment = systemEnvironment({ transport: tcp() });
  const credentialsOf = (user: string): Credentials => credentialsFor(cluster.secret, user);
  const nameNode = async (): Promise<Address> => cluster.nameNode;
  const fileSystems = [localFileSystem()];
  const remote = remoteFileSystems;
  return {
    directory,
    location: { host: 'node1', rack: '/rack1' },
    clock: environment.clock,
    events: environment.events,
    connect: connector(environment, { nameNode, credentialsOf, fileSystems, remote }),
    loader: nodeJobLoader(),
    transport: 'tcp',
    nameNode,
    credentialsOf,
  };
}

import {
  overlay,
  type Environment,
  type FileSystem,
  type NodeLocation,
  type RemoteFileSystems,
} from '@howdah/contracts';
import { connectHdfs } from '@howdah/hdfs-core';
import type { Connect } from '@howdah/mr-core';
import { RpcClient, type Credentials, type Target } from '@howdah/rpc';
import { allSettings } from './settings.js';

/** How to reach a cluster's files. */
export interface ConnectorOptions {
  readonly nameNode: Target;
  readonly credentialsOf: (user: string) => Credentials;
  /** File systems besides HDFS, such as the local one. */
  readonly fileSystems?: readonly FileSystem[];
  /** Opens `webhdfs:` paths. Without it they are refused. */
  readonly remote?: RemoteFileSystems;
  /** The node that the caller runs on, if any. Its replicas are read first. */
  readonly location?: NodeLocation;
}

/** Connects MapReduce to HDFS. MapReduce sees HDFS only as one of several file systems. */
export function connector(
  environment: Environment,
  { nameNode, credentialsOf, fileSystems = [], remote, location }: ConnectorOptions,
): Connect {
  return (user, conf, logins = {}) => {
    const credentials = credentialsOf(user);
    const own = { ...environment, conf: overlay(allSettings, environment.conf, conf) };
    const hdfs = connectHdfs(own, { nameNode, credentials, location });
    const rpc = new RpcClient(environment, credentials);
    const others = Object.entries(logins).flatMap(
      (entry) => remote?.open(...entry, own.conf) ?? [],
    );
    return {
      fileSystems: [hdfs, ...fileSystems, ...others],
      rpc,
      close() {
        // This abandons any file that is still open. Nothing needs to wait for that.
        void hdfs.close();
        rpc.close();
      },
    };
  };
}

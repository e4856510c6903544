import type { Environment, NodeLocation } from '@howdah/contracts';
import type { ClusterSecret, Target } from '@howdah/rpc';
import type { FastifyInstance } from 'fastify';

/** What a daemon serves WebHDFS with. */
export interface WebHdfsOptions {
  /** Its world. */
  readonly environment: Environment;
  /** Checks tokens, and gives each caller's credentials. */
  readonly secret: ClusterSecret;
  /** Where the NameNode is. */
  readonly nameNode: Target;
  /** Where it stands, if it is a DataNode. Without this it serves the NameNode's operations. */
  readonly location?: NodeLocation;
  /** Whether a request with no token is believed about its `user.name`. */
  readonly trustsUserName?: boolean;
}

/** Adds `/webhdfs/v1` to a NameNode's or a DataNode's web server. */
export function mountWebHdfs(app: FastifyInstance, options: WebHdfsOptions): void {
  // Imported here, so that a program that is only a client loads none of the server.
  void app.register(async (scope) => (await import('./routes.js')).addRoutes(scope, options));
}

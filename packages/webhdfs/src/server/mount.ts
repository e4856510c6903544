import type { FastifyInstance } from 'fastify';
import type { WebHdfsOptions } from './options.js';

/**
 * Adds `/webhdfs/v1` to a NameNode's or a DataNode's web server.
 *
 * ```text
 * client --- OPEN, CREATE, APPEND ---> NameNode's web server
 *        <-- 307, a DataNode's URL ---
 *        <====== the file's bytes ===> DataNode's web server
 * ```
 *
 * @example
 * ```ts
 * const server = await listenHttp({
 *   bindHost: '127.0.0.1',
 *   report: () => {},
 *   mount: (app) => mountWebHdfs(app, { environment, secret, nameNode }),
 * });
 * ```
 *
 * @see [WebHDFS](manual:webhdfs)
 */
export function mountWebHdfs(app: FastifyInstance, options: WebHdfsOptions): void {
  // Imported here, so that a program that is only a client loads none of the server.
  void app.register(async (scope) => (await import('./routes.js')).addRoutes(scope, options));
}

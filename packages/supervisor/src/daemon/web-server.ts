import { hasCode, readSettings, type Configuration } from '@howdah/contracts';
import { hostOf, listenHttp, portOf, type HttpOptions, type HttpServer } from '@howdah/webhdfs';
import type { Role } from '../roles.js';
import { daemonSettings } from '../settings.js';
import { endpointOf } from './endpoint.js';

/** Where a daemon's web server listens. */
export type WebEndpoint = Pick<HttpOptions, 'bindHost' | 'advertisedHost' | 'port'>;

const ADDRESS_SETTINGS = {
  namenode: 'nameNodeHttp',
  datanode: 'dataNodeHttp',
  jobtracker: 'jobTrackerHttp',
} as const;

/** The daemon's own interface and a free port, unless a key says otherwise. Some roles have none. */
export function webEndpointOf(role: Role, conf: Configuration): WebEndpoint | undefined {
  if (role === 'secondarynamenode' || role === 'tasktracker') return undefined;
  const { bindHost = '127.0.0.1', advertisedHost } = endpointOf(role, conf).interfaces ?? {};
  const address = readSettings(daemonSettings, conf)[ADDRESS_SETTINGS[role]];
  if (address === undefined) return { bindHost, advertisedHost };
  const host = hostOf(address);
  const isEverywhere = host === '0.0.0.0' || host === '::';
  const port = portOf(address) || undefined;
  return { bindHost: host, advertisedHost: isEverywhere ? advertisedHost : host, port };
}

/**
 * Starts a web server. With no fixed port it tries that of the `previous` address, since bookmarks
 * and tokens name it, and takes a free one if that is in use.
 */
export async function startWebServer(options: HttpOptions, previous?: string): Promise<HttpServer> {
  if (options.port !== undefined || previous === undefined) return listenHttp(options);
  return listenHttp({ ...options, port: portOf(previous) }).catch((error: unknown) =>
    hasCode(error, 'ADDRESS_IN_USE') ? listenHttp(options) : Promise.reject(error),
  );
}

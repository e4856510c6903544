import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostOf } from './address.js';

/**
 * On every reply. Nothing may be embedded in another origin's page, treated as a script, cached or
 * run. A route that serves a page of ours sets a `content-security-policy` of its own.
 */
export const PROTECTIVE_HEADERS: Readonly<Record<string, string>> = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

/** The parts of a request that {@link crossOriginProblem} checks. */
export interface GuardedRequest {
  readonly method: string;
  readonly headers: IncomingHttpHeaders;
  /** Whether its route may be reached by following a link from anywhere. */
  readonly isLinkTarget: boolean;
}

/**
 * The reason to refuse a request that may come from another origin's page, or else `undefined`.
 * @param hostNames - The names by which this server is known, in lower case.
 */
export function crossOriginProblem(
  { method, headers, isLinkTarget }: GuardedRequest,
  hostNames: ReadonlySet<string>,
): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  // A page can point a name of its own at this machine, and so become our origin. An IP address
  // cannot be rebound. Any port will do, since a tunnel changes it.
  const name = hostOf(host).toLowerCase();
  if (!isIP(name) && !hostNames.has(name)) {
    return 'The Host header names another server. Use the address that `howdah cluster status` prints, or add the name to howdah.http.host.names.';
  }
  const own = `http://${host.toLowerCase()}`;
  // Referer tells nothing: a page can withhold it, and the npm client sends one after a redirect.
  const isFromElsewhere =
    !['none', 'same-origin'].includes(site) || (origin !== undefined && origin !== own);
  // Browsers send the Sec-Fetch headers only to loopback and HTTPS.
  const { 'sec-fetch-dest': destination = 'document' } = headers;
  const isLink = method === 'GET' && origin === undefined && destination === 'document';
  if (!isFromElsewhere || (isLink && isLinkTarget)) return undefined;
  return 'A page from another origin may not use this cluster. Put the address into the address bar yourself.';
}

import { HowdahError, type Address } from '@howdah/contracts';

/**
 * Takes `host:port` or `[IPv6 host]:port` apart.
 * @throws `INVALID_ARGUMENT`
 */
export function parseAddress(address: Address): { host: string; port: number } {
  const [, bracketed, plain, digits] = /^(?:\[(\S+)\]|([\w.-]+)):(\d+)$/.exec(address) ?? [];
  const host = bracketed ?? plain;
  const port = Number(digits);
  if (host !== undefined && port <= 65_535) return { host, port };
  const problem = `"${address}" is not a TCP address. Write host:port, such as 127.0.0.1:8020.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}

/** Joins a host and a port, as `127.0.0.1:8020` or `[::1]:8020`. */
export function formatAddress(host: string, port: number): Address {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

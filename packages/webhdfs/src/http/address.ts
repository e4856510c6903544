/** `host:port` as it is written in a URL, with brackets around an IPv6 host. */
export function authorityOf(host: string, port: number): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** The host of `host:port`, without brackets. */
export function hostOf(authority: string): string {
  return authority.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1');
}

/** The port of `host:port`. */
export function portOf(authority: string): number {
  return Number(authority.slice(authority.lastIndexOf(':') + 1));
}

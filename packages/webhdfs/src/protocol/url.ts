/** Where every WebHDFS path begins. */
export const PREFIX = '/webhdfs/v1';

/** A query. A parameter that is `undefined` is left out. */
export type UrlParameters = Readonly<Record<string, string | number | boolean | undefined>>;

/** The URL of a request, in pure ASCII. */
export function urlOf(authority: string, path: string, parameters: UrlParameters): string {
  const query = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined ? [] : `${encodeURIComponent(name)}=${encodeURIComponent(value)}`,
  );
  return `http://${authority}${PREFIX}${encodePath(path)}?${query.join('&')}`;
}

/** Percent-encodes each name in a path. */
export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

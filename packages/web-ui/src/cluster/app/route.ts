import { useEffect, useState } from 'preact/hooks';
import { searchOf } from './live.js';

/** A page's arguments, such as the path that it shows. */
export type Params = Readonly<Record<string, string | undefined>>;

/** The current page. It is stored after the `#`, so that links, bookmarks and Back all work. */
export interface Route {
  /** Such as `files`; empty for the first page. */
  readonly page: string;
  readonly params: Params;
}

/** The link to a page. No text in `params` can make it lead to another site. */
export function hrefOf(page: string, params: Params = {}): string {
  const search = searchOf(params);
  return `#/${page}${search && `?${search}`}`;
}

function currentRoute(): Route {
  const [, page = '', search = ''] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(search)) };
}

/** The current route. The component renders again when it changes. */
export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

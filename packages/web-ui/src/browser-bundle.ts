import { readFile } from 'node:fs/promises';

/** What a page needs in a browser, built from `src/NAME/browser.tsx`. */
export interface BrowserBundle {
  /** A classic script, which imports nothing. */
  readonly script: string;
  /** The stylesheets that the entry imports, joined. */
  readonly style: string;
}

/** Reads a bundle that the build has made. The path is the same from `src` and from any `dist`. */
export async function readBrowserBundle(name: 'trace' | 'cluster'): Promise<BrowserBundle> {
  const read = (file: string): Promise<string> =>
    readFile(new URL(`../dist/browser/${file}`, import.meta.url), 'utf8');
  return { script: await read(`${name}.js`), style: await read(`${name}.css`) };
}

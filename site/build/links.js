import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Parser } from 'htmlparser2';

/** Stands for wherever the site is served. A link that leaves it works under some bases only. */
const BASE = 'site://host/base/';

/** What is wrong with the links, anchors and assets of the pages in `outDir`, a line for each. */
export function brokenLinks(outDir) {
  const files = new Set(
    readdirSync(outDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(outDir, join(entry.parentPath, entry.name))),
  );
  const pages = new Map(
    [...files]
      .filter((file) => /\.(html|svg)$/.test(file))
      .map((file) => [file, scan(readFileSync(join(outDir, file), 'utf8'))]),
  );

  function faultOf(link, isAsset, page) {
    const url = new URL(link, BASE + page);
    if (url.protocol === 'data:') return undefined;
    if (url.protocol === 'manual:') return 'was not turned into a link to the manual';
    if (URL.canParse(link)) return isAsset ? 'is loaded from outside the site' : undefined;
    if (!url.href.startsWith(BASE)) return 'leaves the site';
    const file = decodeURIComponent(url.pathname.slice('/base/'.length));
    if (!files.has(file)) return 'leads to no file';
    const anchor = decodeURIComponent(url.hash.slice(1));
    // The playground reads its scenario from there.
    if (!anchor || file === 'playground/index.html') return undefined;
    return pages.get(file)?.ids.has(anchor) ? undefined : 'leads to no anchor';
  }

  return [...pages].flatMap(([page, { links }]) =>
    [...links].flatMap(([link, isAsset]) => {
      const fault = faultOf(link, isAsset, page);
      return fault ? `${page}: ${link} ${fault}.` : [];
    }),
  );
}

/** A page's ids, and its links, each with whether the browser loads it without a click. */
function scan(html) {
  const [ids, links] = [new Set(), new Map()];
  const onopentag = (tag, { id, href, src }) => {
    const link = href ?? src;
    if (id) ids.add(id);
    if (link !== undefined) links.set(link, tag !== 'a' || links.get(link));
  };
  new Parser({ onopentag }).end(html);
  return { ids, links };
}

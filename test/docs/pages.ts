import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';
import { pagesOf } from '../../site/build/files.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A file of the repository. */
export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The README and the guides. The spec is made from the code, and has tests of its own. */
export const GUIDES = pagesOf(ROOT).filter((page) => !page.startsWith('docs/spec/'));

/**
 * Every code block of the guides but for plain text. A sample's `name` is that of its file, or the first
 * line of its commands. `shown` is the text block that follows it directly, if one does.
 */
export const SAMPLES = GUIDES.flatMap((page) => {
  const tokens = new MarkdownIt().parse(read(page), {});
  return tokens.flatMap(({ type, info: language, content: code }, index) => {
    if (type !== 'fence' || ['', 'text'].includes(language)) return [];
    const [firstLine] = code.split('\n');
    const file = /^\/\/ ([\w.-]+\.m?[jt]s)$/.exec(firstLine)?.[1];
    const next = tokens[index + 1];
    const shown = next?.info === 'text' ? next.content : undefined;
    return { page, language, code, file, name: file ?? firstLine, shown };
  });
});

/** The samples that are files, by name. They make one folder, so one may import another. */
export const SAMPLE_FILES = Object.fromEntries(
  SAMPLES.filter(({ file }) => file).map(({ file, code }) => [file, code]),
);

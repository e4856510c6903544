import { readFile } from 'node:fs/promises';

/**
 * An esbuild plugin that keeps a library's JSON as one string until it is needed. As source code,
 * the tables of the Asian encodings are 20,000 lines that every process would have to parse.
 */
export const jsonAsText = {
  name: 'json-as-text',
  setup(build) {
    build.onLoad({ filter: /node_modules.*\.json$/ }, async ({ path }) => {
      const compact = JSON.stringify(JSON.parse(await readFile(path, 'utf8')));
      return { contents: `module.exports = JSON.parse(${JSON.stringify(compact)});` };
    });
  },
};

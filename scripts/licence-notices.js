import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const LIBRARY_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;
/** Libraries that ship no licence file, and what their READMEs say instead. */
const LINKED_LICENCES = {
  'abstract-logging': 'By James Sumners, under the MIT License: http://jsumners.mit-license.org/',
};
const HEADING = 'Howdah includes code from these libraries, each under its own licence.';

/** An esbuild plugin that writes the licence of each library in the bundle to `file`. */
export function licenceNotices(file) {
  return {
    name: 'licence-notices',
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        // A build that failed has none.
        if (!metafile) return;
        const inputs = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
        const folders = new Set(inputs.flatMap((path) => LIBRARY_FOLDER.exec(path)?.[0] ?? []));
        const notices = [...folders].sort().map(noticeOf);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, `${[HEADING, ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`);
      });
    },
  };
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  const texts = [...files.sort().map(read), LINKED_LICENCES[name] ?? []].flat();
  if (texts.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  return [`${name} ${version}`, ...texts].join('\n\n');
}

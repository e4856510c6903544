// Compares each entry point's exports with its checked-in report, in the `api` folder of its package.
// With `--update` it rewrites the reports. `npm run typecheck` writes the declarations that it reads.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { workspacesOf } from '../site/build/files.js';

const root = join(import.meta.dirname, '..');
const isUpdate = process.argv.includes('--update');
const drafts = mkdtempSync(join(tmpdir(), 'howdah-api-'));

const howdah = {
  folder: '.',
  exports: {
    '.': { types: 'types/src/index.d.ts' },
    './conformance': { types: 'types/src/conformance.d.ts' },
    './simulator': { types: 'types/src/simulator.d.ts' },
  },
};

/** Each module that users can import: its package's folder, its report's name and its declarations. */
const entries = [...workspacesOf(root), howdah].flatMap(({ folder, exports }) =>
  Object.entries(exports).map(([subpath, { types }]) => ({
    folder: join(root, folder),
    report: `${subpath.slice(2) || 'index'}.api.md`,
    types: join(root, folder, types),
  })),
);

function configOf({ folder, report, types }) {
  const compilerOptions = { target: 'es2023', module: 'nodenext', skipLibCheck: true };
  const silent = { default: { logLevel: 'none' } };
  return ExtractorConfig.prepare({
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: report,
        reportFolder: join(folder, 'api'),
        reportTempFolder: drafts,
        // A type that a signature uses is part of the API, exported or not.
        includeForgottenExports: true,
      },
      // TypeDoc checks the comments.
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}

if (isUpdate) {
  for (const { folder } of entries) rmSync(join(folder, 'api'), { recursive: true, force: true });
}
// One program for all, since one for each would read its dependencies again.
const compilerState = CompilerState.create(configOf(entries[0]), {
  additionalEntryPoints: entries.map(({ types }) => types),
});
const outdated = new Set();
for (const entry of entries) {
  const folder = join(entry.folder, 'api');
  mkdirSync(folder, { recursive: true });
  const { apiReportChanged } = Extractor.invoke(configOf(entry), {
    compilerState,
    localBuild: isUpdate,
    printApiReportDiff: !isUpdate,
    messageCallback: (message) => (message.handled = isUpdate || message.logLevel === 'info'),
  });
  if (apiReportChanged) outdated.add(join(folder, entry.report));
  const known = entries.filter((one) => one.folder === entry.folder).map(({ report }) => report);
  for (const name of readdirSync(folder))
    if (!known.includes(name)) outdated.add(join(folder, name));
}
rmSync(drafts, { recursive: true });

if (outdated.size > 0 && !isUpdate) {
  console.error(`These reports differ from the code:\n${[...outdated].join('\n')}`);
  console.error('If the change is meant, run "npm run api:update" and commit the result.');
  process.exitCode = 1;
}

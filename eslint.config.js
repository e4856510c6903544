import { builtinModules } from 'node:module';
import js from '@eslint/js';
import jsdoc from 'eslint-plugin-jsdoc';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const adapters = [
  'transport-inproc',
  'transport-tcp',
  'storage-memory',
  'storage-disk',
  'scheduler-fifo',
  'scheduler-fair',
  'scheduler-capacity',
];

/** A package imports only from the rows before its own. */
const rows = [
  ['contracts'],
  ['flow', 'io', 'system', 'conf-xml'],
  ['rpc', 'job-api', 'fs-local', 'policies', ...adapters],
  ['hdfs-core', 'mr-core', 'jobs', 'processes'],
  ['cluster', 'adapter-exec', 'webhdfs', 'streaming', 'isolation'],
  ['simulator', 'loader', 'fs-shell', 'web-ui', 'hdfs-gateway'],
  ['distcp', 'launcher-process'],
  ['engine-spark', 'job-check', 'launcher-jvm'],
  ['supervisor'],
  ['conformance'],
  ['course'],
  ['cli'],
];

/** Packages that do no I/O of their own, and so run unchanged in a simulation or a browser. */
const pure = new Set([
  'contracts',
  'flow',
  'rpc',
  'io',
  'job-api',
  'hdfs-core',
  'mr-core',
  'policies',
  'transport-inproc',
  'storage-memory',
  'scheduler-fifo',
  'scheduler-fair',
  'scheduler-capacity',
  'cluster',
  'simulator',
]);

function allowedImports(name) {
  if (name.startsWith('scheduler-')) return ['contracts', 'conf-xml/parse'];
  if (adapters.includes(name)) return ['contracts'];
  if (name === 'policies') return ['contracts', 'flow'];
  // The examples get no more than a user's job does.
  if (name === 'jobs') return ['job-api'];
  const row = rows.findIndex((names) => names.includes(name));
  return rows
    .slice(0, row)
    .flat()
    .flatMap((allowed) => [allowed, `${allowed}/[\\w-]+`]);
}

function importRules(name, { isPure }) {
  const patterns = [
    {
      regex: `^(howdah$|@howdah/(?!(${allowedImports(name).join('|')})$))`,
      message: 'A package imports only from the rows above its own (docs/architecture.md).',
    },
    { regex: '\\.\\./[\\w-]+/src/', message: 'Import another package by its name.' },
  ];
  if (name !== 'cluster') patterns.push(daemonsStartInOnePlace);
  if (!isPure) return ['error', { patterns }];
  const builtins = { regex: `^(node:|(${builtinModules.join('|')})$)`, message: noIo };
  const schedulers = {
    name: 'rxjs',
    importNames: ['asyncScheduler', 'asapScheduler', 'animationFrameScheduler'],
    message: noIo,
  };
  return ['error', { patterns: [...patterns, builtins], paths: [schedulers] }];
}

const daemonsStartInOnePlace = {
  regex: '^@howdah/(hdfs|mr)-core$',
  importNamePattern: '^start(NameNode|SecondaryNameNode|DataNode|JobTracker|TaskTracker)$',
  message: 'Start daemons with the Wiring class of @howdah/cluster.',
};

const noIo = 'The cores do no I/O of their own: take a port, the clock or the random source.';

const timeOperators =
  'interval|timer|delay|timeout|timeoutWith|debounceTime|auditTime|throttleTime|sampleTime|' +
  'bufferTime|windowTime|timestamp|timeInterval';

const computedImport = {
  selector: 'ImportExpression[source.type!="Literal"]',
  message: 'The built command cannot call import(). Use importModule from @howdah/loader.',
};

const documentedExports = [
  'error',
  {
    require: { FunctionDeclaration: false },
    contexts: ['ExportNamedDeclaration[declaration]', 'ExportDefaultDeclaration'],
    enableFixer: false,
  },
];

const purityRules = {
  'no-restricted-globals': [
    'error',
    ...[
      'Buffer',
      'CompressionStream',
      'DecompressionStream',
      'console',
      'crypto',
      'fetch',
      'performance',
      'process',
      'setImmediate',
      'setInterval',
      'setTimeout',
    ].map((name) => ({ name, message: noIo })),
  ],
  'no-restricted-properties': [
    'error',
    { object: 'Date', property: 'now', message: noIo },
    { object: 'Math', property: 'random', message: noIo },
    { object: 'AbortSignal', property: 'timeout', message: noIo },
  ],
  'no-restricted-syntax': [
    'error',
    computedImport,
    { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: noIo },
    { selector: 'ImportExpression[source.value=/^node:/]', message: noIo },
    {
      selector: `CallExpression[callee.name=/^(${timeOperators})$/]:not(:has(Identifier[name="clock"]))`,
      message: 'Give this RxJS operator the clock, or it will run on real time.',
    },
    {
      selector:
        'CallExpression[callee.name="retry"] Property[key.name="delay"]:not([value.type="ArrowFunctionExpression"])',
      message: 'A number here runs on real time: use `delay: () => timer(ms, clock)`.',
    },
  ],
};

export default defineConfig(
  globalIgnores([
    '**/dist',
    '**/types',
    '**/.turbo',
    '.mutation',
    '**/*.bundled_*',
    'packages/course/labs',
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] } },
  {
    files: ['packages/*/src/**/*.{ts,tsx}', 'src/**/*.ts', 'site/playground/**/*.{ts,tsx}'],
    // Job files, written as a user would write them.
    ignores: ['site/playground/examples/*'],
    languageOptions: {
      parserOptions: { project: 'tsconfig.all.json', tsconfigRootDir: import.meta.dirname },
    },
    plugins: { jsdoc },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      'no-restricted-syntax': ['error', computedImport],
      'jsdoc/require-jsdoc': documentedExports,
    },
  },
  {
    // AssemblyScript. Its compiler checks the types.
    files: ['packages/mr-core/kernel/*.ts'],
    plugins: { jsdoc },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'error',
      'jsdoc/require-jsdoc': documentedExports,
    },
  },
  {
    // The cores assert with `required` and `invariant`, whose errors say which rule is broken.
    files: ['packages/{hdfs,mr}-core/src/**/*.ts'],
    ignores: ['**/fast/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'error' },
  },
  rows.flat().flatMap((name) => [
    {
      files: [`packages/${name}/src/**/*.{ts,tsx}`],
      rules: {
        'no-restricted-imports': importRules(name, { isPure: pure.has(name) }),
        ...(pure.has(name) && purityRules),
      },
    },
    {
      // A faster Node primitive, chosen by a conditional export.
      files: [`packages/${name}/src/**/*.node.ts`],
      rules: { 'no-restricted-imports': importRules(name, { isPure: false }) },
    },
  ]),
);

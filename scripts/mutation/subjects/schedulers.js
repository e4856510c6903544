/** See `subjects.js`. */
export const schedulers = [
  {
    name: 'fifo',
    port: 'scheduler',
    profile: 'fifo',
    files: ['packages/scheduler-fifo/src'],
    module: "export { default } from './packages/scheduler-fifo/src/index.ts';",
    harmless: [],
  },
  {
    name: 'fair',
    port: 'scheduler',
    profile: 'fair',
    files: ['packages/scheduler-fair/src'],
    module: "export { default } from './packages/scheduler-fair/src/index.ts';",
    harmless: [],
  },
  {
    name: 'capacity',
    port: 'scheduler',
    profile: 'capacity',
    files: ['packages/scheduler-capacity/src'],
    module: "export { default } from './packages/scheduler-capacity/src/index.ts';",
    harmless: [],
  },
  {
    name: 'shortest-job-first',
    port: 'scheduler',
    files: ['examples/shortest-job-first'],
    module: "export { default } from './examples/shortest-job-first/index.ts';",
    harmless: [],
  },
];

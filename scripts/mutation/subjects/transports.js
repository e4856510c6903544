/** See `subjects.js`. */
export const transports = [
  {
    name: 'inproc',
    port: 'transport',
    files: ['packages/transport-inproc/src'],
    module: "export { default } from './packages/transport-inproc/src/index.ts';",
    harmless: [],
  },
  {
    name: 'tcp',
    port: 'transport',
    files: ['packages/transport-tcp/src'],
    module: "export { default } from './packages/transport-tcp/src/index.ts';",
    harmless: [],
  },
  {
    name: 'websocket',
    port: 'transport',
    files: ['examples/websocket-transport'],
    module: "export { default } from './examples/websocket-transport/index.ts';",
    harmless: [],
  },
];

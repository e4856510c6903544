export * from './local-file-system.js';
export * from './system.js';

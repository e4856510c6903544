export { showRecord } from './job-code-errors.js';

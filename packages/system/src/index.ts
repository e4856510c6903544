/**
 * The real machine: its clock, its randomness and its size.
 *
 * @packageDocumentation
 */
export { systemClock, systemEnvironment, systemRandom } from './system.js';

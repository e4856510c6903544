/**
 * The real machine: its clock, its randomness and its size.
 *
 * @packageDocumentation
 */
export { systemClock, systemRandom } from './system.js';

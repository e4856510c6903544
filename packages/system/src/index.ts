/**
 * The real machine: its clock, its randomness and its size.
 *
 * @example
 * ```ts
 * const environment = systemEnvironment({ transport: inproc() });
 * ```
 *
 * @packageDocumentation
 */
export { systemClock, systemEnvironment, systemRandom } from './system.js';

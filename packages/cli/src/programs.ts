/*
 * The built programs of this package. They have the same paths in `@howdah/cli` and in `howdah`,
 * which bundles it. Each path is correct from both `src` and `dist`.
 */
import { fileURLToPath } from 'node:url';

/** The path of the command's own script. */
export const COMMAND_PROGRAM = fileURLToPath(new URL('../dist/howdah.js', import.meta.url));

/** The program that each thread of `howdah sim` runs. */
export const SIM_PROGRAM: URL = new URL('../dist/sim-thread.js', import.meta.url);

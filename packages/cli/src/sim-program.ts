/** The built program of a campaign's threads. The way there is the same from `src` and from `dist`. */
export const SIM_PROGRAM: URL = new URL('../dist/sim-thread.js', import.meta.url);

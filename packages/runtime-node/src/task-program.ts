/**
 * The built program of a task process. The way there is the same from `src` and from `dist`.
 * `tsup.howdah.ts` changes its extension.
 */
export const TASK_PROGRAM: URL = new URL('../dist/task/process.js', import.meta.url);

/** The built program of the watchdog. */
export const WATCHDOG_PROGRAM: URL = new URL('../dist/watchdog.js', import.meta.url);

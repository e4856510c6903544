/** The built program of the watchdog. The relative path is the same from `src` and from `dist`. */
export const WATCHDOG_PROGRAM: URL = new URL('../dist/watchdog.js', import.meta.url);

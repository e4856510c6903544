/** The built program of a daemon. The way there is the same from `src` and from `dist`. */
export const DAEMON_PROGRAM: URL = new URL('../dist/daemon-process.js', import.meta.url);

/** The built program that checks one job. Its relative path is the same from `src` and from `dist`. */
export const CHECK_PROGRAM: URL = new URL('../dist/check-process.js', import.meta.url);

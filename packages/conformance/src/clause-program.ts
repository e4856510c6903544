/** The built program that tries one clause. The way there is the same from `src` and from `dist`. */
export const CLAUSE_PROGRAM: URL = new URL('../dist/clause-process.js', import.meta.url);

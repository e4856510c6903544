/** The built program that checks one clause. The path is correct from both `src` and `dist`. */
export const CLAUSE_PROGRAM: URL = new URL('../dist/clause-process.js', import.meta.url);

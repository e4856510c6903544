/* The package's built programs. Each path is correct from both `src` and `dist`. */

/** Checks one clause. */
export const CLAUSE_PROGRAM: URL = new URL('../dist/clause-process.js', import.meta.url);

/** Uses the adapter on behalf of a clause, which may kill it. */
export const SECOND_PROGRAM: URL = new URL('../dist/second-process.js', import.meta.url);

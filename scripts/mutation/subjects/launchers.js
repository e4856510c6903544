/** See `subjects.js`. */
export const launchers = [];

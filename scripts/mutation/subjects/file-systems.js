/** See `subjects.js`. */
export const fileSystems = [];

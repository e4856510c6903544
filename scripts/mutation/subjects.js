import { fileSystems } from './subjects/file-systems.js';
import { launchers } from './subjects/launchers.js';
import { schedulers } from './subjects/schedulers.js';
import { storages } from './subjects/storages.js';
import { transports } from './subjects/transports.js';

/**
 * The adapters that are mutated.
 * - `name`, `port` and any `profile` are as for `howdah conform`.
 * - `files` are the paths of the files to mutate, or of folders of them.
 * - `module` is the source of a module whose default export is the factory. Its paths start at the root.
 * - `programs` has any that the adapter starts: the source file for each path below `dist`.
 * - `bundled` names the packages that hold mutated files and are imported by name.
 * - `leftOut` has the ids of slow clauses that are not tried. That can only lower the score.
 * - `harmless` lists the code in which a mutant breaks no promise of the port, and so is not tried, as
 *   `{ file, code, until, replacement, why }`. `file` is the end of a path. The code starts with the
 *   text `code`, and ends with it or with the next `until`. With `replacement`, only that mutant is meant.
 */
export const subjects = [...transports, ...storages, ...schedulers, ...fileSystems, ...launchers];

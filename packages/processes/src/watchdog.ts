/* The program that ends the processes of a TaskTracker that has died. `watchTree` arranges its start. */
import { currentFoldersOf } from './hidden-orphans.js';
import { killTree, membersOf } from './process-tree.js';

const mark = process.argv[2]!;
// Only macOS needs the attempts' folders, and the task processes are still in them.
const current = currentFoldersOf(process.platform === 'linux' ? [] : membersOf({ mark })).values();
const folders = [...current].flatMap((path) => /^.*\/attempt_[^/]+(?=\/work)/.exec(path) ?? []);
killTree({ mark, folders });

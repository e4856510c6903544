/** The built program of a task process. The way there is the same from `src` and from `dist`. */
export const TASK_PROGRAM: URL = new URL('../dist/task/process.js', import.meta.url);

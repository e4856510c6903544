/**
 * Adds helpers to the code of a test job. The job may run in any process, so it communicates with
 * its clause through empty files: `mark(name)` creates one, and `gate(name)` waits until one exists.
 * Every wait ends when the folder `marks` is removed.
 */
export function jobCode(marks: string, body: string): string {
  return `
    const fs = require('node:fs');
    const marks = ${JSON.stringify(marks)};
    const mark = (name) => fs.writeFileSync(marks + '/' + name, '');
    const isOpen = (name) => fs.existsSync(marks + '/' + name) || !fs.existsSync(marks);
    async function gate(name) {
      while (!isOpen(name)) await new Promise((resume) => setTimeout(resume, 2));
    }
    ${body}`;
}

/** Emits each line as a key. */
export const COPY = "return { *map(_offset, line) { yield [line, 'seen']; } };";

/** Leaves the mark `started-N`, where N is the task's number, and copies once `go` is open. */
export const COPY_AT_GATE = `return {
  async setupMap({ partition }) { mark('started-' + partition); await gate('go'); },
  *map(_offset, line) { yield [line, 'seen']; },
};`;

/** Copies, and then throws. */
export const COPY_THEN_THROW = `return {
  *map(_offset, line) { yield [line, 'seen']; },
  cleanupMap() { throw new Error('An error in the job.'); },
};`;

/** Different lines of about 50 bytes. */
export function linesOf(count: number, salt = 0): string {
  const line = (index: number): string =>
    `${(index * 7919) % 10_007} ${salt} ${index}`.padEnd(49, '.');
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}

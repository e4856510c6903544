import type { LocalJob } from '@howdah/contracts';

/**
 * Adds helpers to the code of a test job. The job may run in any process, so it communicates with
 * its clause through files: `mark(name, text)` creates one, and `gate(name)` waits until one exists.
 * Every wait ends when the folder `marks` is removed. `hasOwnProcess` is false in the clause's process.
 */
export function jobCode(marks: string, body: string): string {
  return `
    const fs = require('node:fs');
    const marks = ${JSON.stringify(marks)};
    const hasOwnProcess = process.pid !== ${process.pid};
    const mark = (name, text = '') => fs.writeFileSync(marks + '/' + name, String(text));
    const isOpen = (name) => fs.existsSync(marks + '/' + name) || !fs.existsSync(marks);
    const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));
    const print = ({ log = (text) => process.stderr.write(text) }, text) => log(text);
    async function gate(name) {
      for (let ms = 1; !isOpen(name); ms = Math.min(ms + 1, 50)) await sleep(ms);
    }
    ${body}`;
}

/** A job that emits each line as a key, and also has `members`. */
export function copyWith(members: string): string {
  return `return { *map(_offset, line) { yield [line, 'seen']; }, ${members} };`;
}

/** Emits each line as a key. */
export const COPY = copyWith('');

/** Leaves the mark `started-N`, where N is the task's number, and copies once `go` is open. */
export const COPY_AT_GATE = copyWith(`
  async setupMap({ partition }) {
    mark('pid-' + partition, process.pid);
    mark('started-' + partition);
    await gate('go');
  }`);

/** Maps 0 and 1 wait at the gate, and other tasks do not. */
export const TWO_AT_GATE = copyWith(`async setupMap({ partition }) {
  mark('started-' + partition);
  if (partition < 2) await gate('go');
}`);

/** Copies, and then throws. */
export const COPY_THEN_THROW = copyWith(
  "cleanupMap() { throw new Error('An error in the job.'); }",
);

/** Copies, but throws on the line `bad`. */
export const COPY_GOOD_LINES = `return { *map(_offset, line) {
  if (line === 'bad') throw new Error('A bad line.');
  yield [line, 'seen'];
} };`;

/** Emits what is in the cached file `side`. */
export const READ_SIDE = `return { *map(_offset, _line, context) {
  yield [fs.readFileSync(context.cachedFile('side'), 'utf8'), 0];
} };`;

/**
 * Starts a program in a session of its own, and waits until that holds `heldBytes` of memory. The
 * mark `program` has its id. It ends by itself only when the marks are removed.
 */
export function startProgram(heldBytes = 0): string {
  const program = `
    const [fs, marks] = [require('node:fs'), process.argv[1]];
    globalThis.held = Buffer.alloc(${heldBytes}, 1);
    fs.writeFileSync(marks + '/program', String(process.pid));
    fs.writeFileSync(marks + '/program-started', '');
    setInterval(() => fs.existsSync(marks) || process.exit(), 100);`;
  return `
    const args = ['-e', ${JSON.stringify(program)}, marks];
    require('node:child_process').spawn(process.execPath, args, { detached: true, stdio: 'ignore' });
    await gate('program-started');`;
}

/** Text that a careless encoding, or a protocol of lines, would change. */
export const ODD_TEXT = ' a=b, "c" $d\\e\n\0 日本 \u{1F418}\u2028\r\n123n ';

/** Different lines of about 50 bytes. */
export function linesOf(count: number, salt = 0): string {
  const line = (index: number): string =>
    `${(index * 7919) % 10_007} ${salt} ${index}`.padEnd(49, '.');
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}

/** Gives each partition one record, whose value has the length that the key `lengths` lists. */
const SIZED = `return {
  *map(_offset, _line, { conf }) {
    for (const [partition, length] of JSON.parse(conf.lengths).entries()) {
      const pattern = Array.from({ length: 251 }, (_, i) => (i * (partition + 1) + (partition >> 8)) % 256);
      if (length >= 0) yield [partition, Buffer.alloc(length, Buffer.from(pattern))];
    }
  },
  partition: (key) => key,
};`;

/** A job whose maps give each partition a value of that length, or no record for -1. */
export function sizedJob(
  { job }: { job(body: string, changes: Partial<LocalJob>): LocalJob },
  lengths: readonly number[],
): LocalJob {
  const conf = { lengths: JSON.stringify(lengths), 'io.sort.mb': '64' };
  return job(SIZED, { conf, reduces: lengths.length });
}

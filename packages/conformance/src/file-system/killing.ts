import { setTimeout as sleep } from 'node:timers/promises';
import { baseName, hasCode, statusIfExists } from '@howdah/contracts';
import { expectThat } from '../expect.js';
import { KIB, payload } from '../payloads.js';
import { filesOfAttempt, STEPS_PER_ATTEMPT } from './commits.js';
import { openInOtherProcess, type OtherProcess } from './other-process.js';
import type { FileSystemSubject } from './subject.js';

/** When a process is killed: this long after it has reported so many steps. */
interface Moment {
  readonly afterSteps: number;
  readonly delayMs: number;
}

const LAST_CALL_MS = 200;

/** Kills a process that is committing attempts and has two files open, and checks what is left. */
export async function expectToOutliveKill(
  subject: FileSystemSubject,
  moment: Moment,
): Promise<void> {
  const { fs, at, put, create, expectFile, expectTree } = subject;
  const folders = ['work', 'done', 'out'];
  for (const name of folders) await fs.mkdirs(at(name));
  const other = await openInOtherProcess(subject);
  for (const name of ['deleted', 'overwritten'])
    await (await other.subject.create(name)).write(payload(9 * KIB));
  const steps = await killWhileCommitting(subject, other, moment);

  for (const view of [subject, await subject.reopen()]) {
    for (let attempt = 0; attempt * STEPS_PER_ATTEMPT <= steps; attempt++)
      await allowingLastCall(() =>
        expectAttempt(view, attempt, steps - attempt * STEPS_PER_ATTEMPT),
      );
  }
  const writer = await create('overwritten', { overwrite: true }).catch(async (error: unknown) => {
    if (!hasCode(error, 'ALREADY_BEING_CREATED')) throw error;
    await fs.delete(at('overwritten'));
    return create('overwritten');
  });
  await writer.close();
  await fs.delete(at('deleted'));
  await put('deleted', payload(3));
  await expectFile('deleted', payload(3));
  await expectFile('overwritten');
  await allowingLastCall(async () => {
    for (const name of folders) await fs.delete(at(name), { recursive: true });
    await expectTree('deleted', 'overwritten');
  });
}

/** A server may carry out the killed process's last call in the middle of a check, so a failed check is repeated. */
function allowingLastCall(check: () => Promise<void>): Promise<void> {
  return check().catch(() => sleep(LAST_CALL_MS).then(check));
}

/** Expects all that an attempt had done when it reported `steps` steps, and nothing half done. */
async function expectAttempt(
  { fs, at, expectFile }: FileSystemSubject,
  attempt: number,
  steps: number,
): Promise<void> {
  const exists = async (name: string): Promise<boolean> => !!(await statusIfExists(fs, at(name)));
  const isCommitted = await exists(`done/${attempt}`);
  expectThat(
    isCommitted || steps < 4,
    `done/${attempt} is missing, though its rename had resolved.`,
  );
  const isInBoth = isCommitted && (await exists(`work/${attempt}`));
  expectThat(!isInBoth, `Both work/${attempt} and done/${attempt} exist, after a rename.`);
  for (const [index, [name, bytes]] of filesOfAttempt(attempt).entries()) {
    const path = `${isCommitted ? 'done' : 'work'}/${attempt}/${name}`;
    const isPublished = name === 'c' && (steps >= 5 || (await exists(`out/${attempt}`)));
    if (isPublished) await expectFile(`out/${attempt}`, bytes);
    else if (isCommitted || index < steps) await expectFile(path, bytes);
    if (isPublished && steps >= 5)
      expectThat(!(await exists(path)), `${path} is back, after its rename.`);
  }
}

/** Lets the other process commit attempts, checks each one as it appears, and kills the process. Resolves to the number of steps that it had reported. */
async function killWhileCommitting(
  subject: FileSystemSubject,
  { process }: OtherProcess,
  { afterSteps, delayMs }: Moment,
): Promise<number> {
  const { fs, at, expectFile } = subject;
  let [steps, isOver] = [0, false];
  const isTime = new Promise((resolve) => {
    process.onNote = () => ++steps === afterSteps && resolve(delayMs > 0 && sleep(delayMs));
  });
  async function watch(): Promise<void> {
    const seen = new Set<string>();
    while (!isOver) {
      for (const { path } of await fs.list(at('done'))) {
        if (seen.has(path)) continue;
        seen.add(path);
        const attempt = Number(baseName(path));
        // The last file is not among these, since it is about to be moved again.
        for (const [name, bytes] of filesOfAttempt(attempt).slice(0, 2).reverse())
          await expectFile(`done/${attempt}/${name}`, bytes);
      }
      await sleep(1);
    }
  }
  const watching = watch();
  try {
    await Promise.race([process.remote.keepCommitting(), watching, isTime]);
  } finally {
    isOver = true;
    await process.kill();
  }
  await watching;
  return steps;
}

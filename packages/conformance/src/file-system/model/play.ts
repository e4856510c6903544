import { Violation } from '../../expect.js';
import { problemOf } from '../../problems.js';
import type { FileSystemSubject } from '../subject.js';
import { Changer } from './changes.js';
import { look } from './looks.js';
import type { Step } from './steps.js';
import { Tree } from './tree.js';

/** What a clause makes of the steps `switch` and `crash`. */
export interface Setting {
  /** The file system that the next call goes to. */
  subject(): FileSystemSubject;
  switch?(): void;
  /** Crashes the file system, and brings the tree and the file system back into agreement. */
  crash?(tree: Tree): Promise<void>;
}

/** Takes the steps, and expects the file system to behave as the model does. */
export async function play(steps: readonly Step[], setting: Setting): Promise<void> {
  const tree = new Tree();
  const changer = new Changer(tree, () => setting.subject());
  const lookAtAll = (): Promise<void> => look(setting.subject(), tree, { do: 'look at all' });

  async function take(step: Step): Promise<void> {
    switch (step.do) {
      case 'switch':
        return setting.switch?.();
      case 'crash':
        changer.forgetEndedWriters();
        return setting.crash?.(tree);
      case 'look':
      case 'look at all':
      case 'read':
      case 'read one chunk':
        return look(setting.subject(), tree, step);
      default:
        return changer.apply(step);
    }
  }

  for (const [index, step] of steps.entries()) await during(`At step ${index + 1}`, take(step));
  await during('After the last step', changer.closeAll().then(lookAtAll));
}

async function during(when: string, work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (cause) {
    const violation = new Violation(`${when}: ${problemOf(cause)}`, { cause });
    violation.breaks = cause instanceof Violation ? cause.breaks : undefined;
    throw violation;
  }
}

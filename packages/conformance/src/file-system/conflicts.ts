import { expectCode, expectEqual, expectThat } from '../expect.js';
import { payload, upTo } from '../payloads.js';
import { clause } from './subject.js';

/** Calls that contradict each other. */
export const conflictClauses = [
  clause({
    id: 'FS-58',
    level: 'SHOULD',
    text: 'Of a `create` and a `mkdirs` or a `rename` that want the same new path at the same time, one succeeds.',
    reason: 'Otherwise a caller is told that its file is there, and it is not.',
    examples: [{ rival: 'mkdirs' }, { rival: 'rename' }],
    async check({ fs, at, put, trial, expectFile }, { rival }) {
      async function after(turns: number, call: () => Promise<void>): Promise<void> {
        for (let turn = 0; turn < turns; turn++) await trial.pause();
        await call();
      }
      for (const round of upTo(16)) {
        const [name, lead] = [`to${round}`, round % 8];
        await put(`from${round}`, payload(3, 1));
        const [created, other] = await Promise.allSettled([
          after(4 - lead, () => put(name, payload(3))),
          after(lead - 4, () =>
            rival === 'mkdirs' ? fs.mkdirs(at(name)) : fs.rename(at(`from${round}`), at(name)),
          ),
        ]);
        const outcome = created.status === 'fulfilled' ? 'succeed' : 'fail';
        expectThat(created.status !== other.status, `Both create and ${rival} ${outcome}.`);
        if (created.status === 'fulfilled') await expectFile(name, payload(3));
        else if (rival === 'rename') await expectFile(name, payload(3, 1));
        else expectEqual('The type', (await fs.status(at(name))).type, 'directory');
      }
    },
  }),
  clause({
    id: 'FS-59',
    level: 'SHOULD',
    text: 'After `abort`, `write` and `close` throw `CLOSED`.',
    reason: 'An attempt that is being killed must not believe that its output is whole.',
    async check({ create }) {
      const writer = await create('a');
      await writer.write(payload(5));
      await writer.abort();
      await expectCode('write, after abort,', () => writer.write(payload(1)), 'CLOSED');
      await expectCode('close, after abort,', () => writer.close(), 'CLOSED');
    },
  }),
];

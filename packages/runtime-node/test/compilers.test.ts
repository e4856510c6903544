import { cachedDataVersionTag } from 'node:v8';
import { compileLate } from '@howdah/runtime-node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startScript } from '../../../test/support/script.js';

/** Whether a hot function is still interpreted, while the compilers are held back, lent, held back again and resumed. */
async function interpretedUnder(setUp) {
  const source = `import { setFlagsFromString } from 'node:v8';
    import { compileLate } from './packages/runtime-node/src/compilers.ts';
    // Without batches, V8 compiles a hot function at once and on this thread.
    setFlagsFromString('--allow-natives-syntax --no-baseline-batch-compilation');
    const isInterpreted = new Function('f', 'return %ActiveTierIsIgnition(f)');
    // A new function each time, since compiled code stays compiled.
    function heat() {
      const hot = new Function('n', \`return n + 1 // \${++count}\`);
      for (let i = 0; i < 300_000; i = hot(i));
      return isInterpreted(hot);
    }
    let count = 0;
    const { lendTo, resume } = compileLate();
    const seen = [heat(), await lendTo(async () => heat()), heat()];
    await lendTo(async () => resume());
    console.log(JSON.stringify([...seen, heat()]));`;
  return JSON.parse(await startScript(source, setUp).nextLine());
}

test('hot code is compiled only while the compilers are lent, and once they resume', async () => {
  expect(await interpretedUnder('true')).toEqual([true, false, true, false]);
});

test('nothing starts a compiler that the user has turned off', async () => {
  const seen = await interpretedUnder('export NODE_OPTIONS=--jitless && exec 2>&-');
  expect(seen).toEqual([true, true, true, true]);
});

test("after a second, V8's flags are as they were, so that bytecode can be kept", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const tag = cachedDataVersionTag();
  onTestFinished(compileLate().resume);
  vi.advanceTimersByTime(999);
  expect(cachedDataVersionTag()).not.toBe(tag);
  vi.advanceTimersByTime(1);
  expect(cachedDataVersionTag()).toBe(tag);
});

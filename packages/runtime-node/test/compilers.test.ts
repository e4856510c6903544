import { cachedDataVersionTag } from 'node:v8';
import { compileLate } from '@howdah/runtime-node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startScript } from '../../../test/support/script.js';

/** Whether a hot function is still interpreted, before and after the compilers resume. */
async function interpretedUnder(setUp) {
  const source = `import { setFlagsFromString } from 'node:v8';
    import { compileLate } from './packages/runtime-node/src/compilers.ts';
    setFlagsFromString('--allow-natives-syntax');
    const isInterpreted = new Function('f', 'return %ActiveTierIsIgnition(f)');
    const hot = (n) => n + 1;
    function heat() {
      for (let i = 0; i < 300_000; i = hot(i));
      return isInterpreted(hot);
    }
    const resume = compileLate();
    const before = heat();
    resume();
    console.log(JSON.stringify([before, heat()]));`;
  return JSON.parse(await startScript(source, setUp).nextLine());
}

test('hot code is compiled only once the compilers resume', async () => {
  expect(await interpretedUnder('true')).toEqual([true, false]);
});

test('resuming starts no compiler that the user has turned off', async () => {
  expect(await interpretedUnder('export NODE_OPTIONS=--jitless && exec 2>&-')).toEqual([
    true,
    true,
  ]);
});

test("after a second, V8's flags are as they were, so that bytecode can be kept", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const tag = cachedDataVersionTag();
  onTestFinished(compileLate());
  vi.advanceTimersByTime(999);
  expect(cachedDataVersionTag()).not.toBe(tag);
  vi.advanceTimersByTime(1);
  expect(cachedDataVersionTag()).toBe(tag);
});

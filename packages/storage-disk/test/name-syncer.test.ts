import { expect, test, vi } from 'vitest';
import { NameSyncer } from '../src/name-syncer.js';

/** A syncer whose syncs end only when the test says so. */
function setUp() {
  const syncs = [];
  const syncer = new NameSyncer(
    () => new Promise((resolve, reject) => syncs.push({ resolve, reject })),
  );
  return { syncer, syncs };
}

test('one sync serves all the changes before it, whenever they ask', async () => {
  const { syncer, syncs } = setUp();
  const [first, second, late] = [syncer.noteChange(), syncer.noteChange(), syncer.noteChange()];
  const both = Promise.all([first.sync(), second.sync()]);
  syncs[0].resolve();
  await both;
  await late.sync();
  expect(syncs).toHaveLength(1);
});

test('a change that is made during a sync waits for the next', async () => {
  const { syncer, syncs } = setUp();
  const early = syncer.noteChange().sync();
  const onDurable = vi.fn();
  const late = syncer.noteChange().sync().then(onDurable);
  syncs[0].resolve();
  await early;
  expect(syncs).toHaveLength(2);
  expect(onDurable).not.toHaveBeenCalled();
  syncs[1].resolve();
  await late;
});

test('a sync that fails makes no change durable', async () => {
  const { syncer, syncs } = setUp();
  const [first, second, late] = [syncer.noteChange(), syncer.noteChange(), syncer.noteChange()];
  const both = Promise.allSettled([first.sync(), second.sync()]);
  syncs[0].reject(new Error('EIO'));
  expect((await both).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  void late.sync();
  expect(syncs).toHaveLength(2);
});

import { disk } from '@howdah/storage-disk';
import { expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../src/common/records.js';
import { applyEdit } from '../src/namenode/namespace/apply-edit.js';
import { Namespace } from '../src/namenode/namespace/namespace.js';
import { encodeImage, loadImage } from '../src/namenode/storage/image.js';

test('an image that is larger than any string is saved and loaded', async () => {
  const storage = disk();
  onTestFinished(() => storage.close());
  const count = 12_700;
  // JSON takes six bytes for each of these characters, which keeps the namespace itself small.
  const pathOf = (n) => `/${n}${'\x01'.repeat(7900)}`;
  const namespace = new Namespace(1, { owner: 'ann', group: 'labs', mode: 0o755 }, 0);
  for (let n = 0; n < count; n++) {
    applyEdit(namespace, { op: 'mkdirs', path: pathOf(n), owner: 'ann', mode: 0o755, timeMs: n });
  }
  await writeFile(storage, 'fsimage', encodeImage(namespace));
  expect(await storage.size('fsimage')).toBeGreaterThan(600e6);

  const loaded = await loadImage(storage, 'fsimage');
  expect(loaded.root.children.size).toBe(count);
  expect(loaded.resolve(pathOf(count - 1)).found.modifiedMs).toBe(count - 1);
});

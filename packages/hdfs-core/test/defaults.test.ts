import { connectHdfs, startNameNode } from '@howdah/hdfs-core';
import { memory } from '@howdah/storage-memory';
import { systemEnvironment } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { expect, onTestFinished, test } from 'vitest';

test('a NameNode that is given no secret makes its own, and admits only those who have it', async () => {
  const environment = systemEnvironment({ transport: inproc() });
  const start = () => startNameNode(environment, { storages: [memory()] });
  const [one, other] = [await start(), await start()];
  const owner = connectHdfs(environment, one.connectOptions());
  const outsider = connectHdfs(environment, { ...other.connectOptions(), nameNode: one.address });
  onTestFinished(() => Promise.all([owner.close(), outsider.close(), one.stop(), other.stop()]));

  expect(await owner.status(owner.home)).toMatchObject({ path: '/user/hdfs', owner: 'hdfs' });
  await expect(outsider.status('/')).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
});

import type { HdfsClient, Quota } from '@howdah/hdfs-core';
import { DATA_FOLDER } from './files.js';
import { Violation } from './violation.js';

/**
 * Checks, on a healthy cluster, that the quota and usage of the writers' folder match its contents.
 * @throws {@link Violation}, or the reader's own error.
 */
export async function checkQuota(hdfs: HdfsClient, quota: Quota): Promise<void> {
  const summary = await hdfs.contentSummary(DATA_FOLDER);
  const listing = await hdfs.list(DATA_FOLDER);
  const spaceBytes = listing.reduce((sum, file) => sum + file.sizeBytes * file.replication, 0);
  function check(holds: boolean, problem: string): void {
    if (!holds) throw new Violation('quotas', `${DATA_FOLDER} ${problem}.`);
  }
  const { nameQuota, spaceQuotaBytes } = quota;
  const held = `holds ${listing.length} files and ${spaceBytes} bytes`;
  check(
    summary.nameQuota === nameQuota && summary.spaceQuotaBytes === spaceQuotaBytes,
    'has lost its quota',
  );
  check(
    summary.files === listing.length && summary.spaceBytes === spaceBytes,
    `${held}, but its usage is ${summary.files} files and ${summary.spaceBytes} bytes`,
  );
  // The folder counts as a name itself.
  check(
    listing.length < (nameQuota ?? Infinity) && spaceBytes <= (spaceQuotaBytes ?? Infinity),
    `${held}, which exceeds its quota of ${JSON.stringify(quota)}`,
  );
}

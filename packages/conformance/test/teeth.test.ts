import { fileSystemSpec, runClause, storageSpec, transportSpec } from '@howdah/conformance';
import { disk } from '@howdah/storage-disk';
import { describe, expect, test } from 'vitest';
import { brokenFileSystems } from './broken/file-systems.js';
import { brokenStorages, correctStorage } from './broken/storages.js';
import { brokenTransports, correctTransport } from './broken/transports.js';
import { memoryFileSystem } from './support/memory-file-system.js';
import { untilIdle } from './support/wrap.js';

const ports = [
  { prefix: 'NET', spec: transportSpec, correct: correctTransport(), broken: brokenTransports },
  { prefix: 'STORE', spec: storageSpec, correct: correctStorage, broken: brokenStorages },
  { prefix: 'FS', spec: fileSystemSpec, correct: memoryFileSystem, broken: brokenFileSystems },
];

describe.each(ports)('$prefix', ({ prefix, spec, correct, broken }) => {
  const ids = spec.clauses.map(({ id }) => id);

  test('the clauses are numbered from 1, and each has a broken adapter to catch', () => {
    expect(ids).toEqual(ids.map((_, index) => `${prefix}-${index + 1}`));
    expect(Object.keys(broken)).toEqual(ids);
  });

  for (const clause of spec.clauses) {
    const isOnDisk = clause.needs?.description.includes('`location`');
    const drive = isOnDisk ? undefined : untilIdle;

    test(`${clause.id} passes the adapter that the broken ones wrap`, async () => {
      const factory = isOnDisk ? disk : correct;
      expect(await runClause(spec, clause, { factory, drive })).toEqual({ status: 'passed' });
    });

    for (const [mistake, factory] of Object.entries(broken[clause.id] ?? {})) {
      test(`${clause.id} fails one that ${mistake}`, async () => {
        const outcome = await runClause(spec, clause, { factory, drive });
        expect(outcome.status).toBe('failed');
        // That would be a slip in the broken adapter, and not the mistake that it stands for.
        expect(outcome.cause).not.toBeInstanceOf(TypeError);
      });
    }
  }
});

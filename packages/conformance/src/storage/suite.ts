import type { StorageFactory } from '@howdah/contracts';
import type { Spec } from '../clause.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { closingClause } from './closing.js';
import { contentClauses } from './contents.js';
import { crashClauses } from './crashes.js';
import { edgeClauses } from './edges.js';
import { handoverClause } from './handover.js';
import { killClauses } from './kills/clauses.js';
import { lifecycleClauses } from './lifecycle.js';
import { locationClause } from './locations.js';
import { minimumClauses } from './minimums.js';
import { modelClauses } from './model/clauses.js';
import { nameClauses } from './names.js';
import { faultClauses } from './node-fs/fault-clauses.js';
import { fsyncClauses } from './node-fs/fsync-clauses.js';
import { processClauses } from './processes.js';
import { spaceClauses } from './space.js';
import { storageStage } from './stage.js';
import { openStorage, type StorageSubject } from './subject.js';

/** The spec of a `Storage`: the clauses `STORE-1` onwards. */
export const storageSpec: Spec<StorageFactory, StorageSubject> = {
  port: 'Storage',
  clauses: [
    ...contentClauses,
    ...nameClauses,
    ...spaceClauses,
    ...lifecycleClauses,
    ...crashClauses,
    ...edgeClauses,
    ...modelClauses,
    ...minimumClauses,
    locationClause,
    closingClause,
    handoverClause,
    ...processClauses,
    ...killClauses,
    ...fsyncClauses,
    ...faultClauses,
  ].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true })),
  open: openStorage,
};

/**
 * Declares one test for each clause of {@link storageSpec}, and one that runs a whole cluster.
 * The factory is called with no location, or with a temporary folder. The clauses that kill a process
 * need the `module` option. To run the clauses about a full disk, it must make storages of 16 to 64 MiB.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { storageSuite } from '@howdah/conformance/storage';
 * import factory from './my-storage.js';
 *
 * storageSuite({ test, factory });
 * ```
 *
 * @see [The STORE clauses](manual:spec/storage#clauses)
 * @see [Checking an adapter](manual:conformance)
 */
export function storageSuite(options: SuiteOptions<StorageFactory>): void {
  declareSuite(storageSpec, options);
  declareSuite(storageStage, options);
}

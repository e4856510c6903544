import type { StorageFactory } from '@howdah/contracts';
import type { Spec } from '../clause.js';
import { storageStage } from '../cluster/stages.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { contentClauses } from './contents.js';
import { crashClauses } from './crashes.js';
import { lifeClauses } from './life.js';
import { nameClauses } from './names.js';
import { spaceClauses } from './space.js';
import { openStorage, type StorageSubject } from './subject.js';

/** What a `Storage` promises: the clauses `STORE-1` onwards. */
export const storageSpec: Spec<StorageFactory, StorageSubject> = {
  port: 'Storage',
  clauses: [...contentClauses, ...nameClauses, ...spaceClauses, ...lifeClauses, ...crashClauses],
  open: openStorage,
};

/**
 * Declares one test for each clause of {@link storageSpec}, and one that runs a whole cluster.
 * The factory is called with no location, or with the `location` of a storage that it made and that
 * is still open. To try the clauses on filling up, have it make storages of 16 to 64 MiB.
 */
export function storageSuite(options: SuiteOptions<StorageFactory>): void {
  declareSuite(storageSpec, options);
  declareSuite(storageStage, options);
}

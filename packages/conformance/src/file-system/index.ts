import type { Spec } from '../clause.js';
import { fileSystemStage } from '../cluster/stages.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { lookingClauses } from './looking.js';
import { movingClauses } from './moving.js';
import { readingClauses } from './reading.js';
import {
  openFileSystem,
  type FileSystemFixtureFactory,
  type FileSystemSubject,
} from './subject.js';
import { writingClauses } from './writing.js';

/** What a `FileSystem` promises: the clauses `FS-1` onwards. */
export const fileSystemSpec: Spec<FileSystemFixtureFactory, FileSystemSubject> = {
  port: 'FileSystem',
  clauses: [...lookingClauses, ...writingClauses, ...readingClauses, ...movingClauses],
  open: openFileSystem,
};

/**
 * Declares one test for each clause of {@link fileSystemSpec}, and one that runs a whole cluster.
 * Nothing outside the fixture's `root` is changed. Large files are made with blocks of 1 MiB, so the
 * default block may be tiny.
 */
export function fileSystemSuite(options: SuiteOptions<FileSystemFixtureFactory>): void {
  declareSuite(fileSystemSpec, options);
  declareSuite(fileSystemStage, options);
}

import { BaseSequencer } from 'vitest/node';

/** The shorter files come last, so that no core is idle at the end of a run of several projects. */
const PROJECTS = ['slow', 'interop', 'firefox', 'chromium', 'quick'];

/** Files that take minutes. Until it has timed them, vitest goes by their size, and starts some last. */
const LONGEST = [
  'test/package/install.slow.ts',
  'test/hdfs/healing.slow.ts',
  'test/package/readmes.slow.ts',
  'conformance/test/adapters/command.slow.ts',
  'conformance/test/adapters/broken-modules.slow.ts',
  'test/interop/examples.interop.ts',
];

/** Starts the longest files of each project first. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const projectRank = ({ project }) => PROJECTS.indexOf(project.name);
    const isLong = ({ moduleId }) => LONGEST.some((path) => moduleId.endsWith(path));
    return (await super.sort(files)).toSorted(
      (a, b) => projectRank(a) - projectRank(b) || Number(isLong(b)) - Number(isLong(a)),
    );
  }
}

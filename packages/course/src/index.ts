/**
 * Labs and experiments for a course.
 *
 * @packageDocumentation
 */
export { showLocality } from './experiment/locality.js';
export type { Shown } from './experiment/shown.js';
export { showStragglers } from './experiment/stragglers.js';
export { gradeJob } from './lab/job-grader.js';
export { LABS, PACKAGE_ROOT, type LabName } from './lab/labs.js';

import { required, type QualifiedPath } from '@howdah/contracts';
import type { Job } from '../job/job.js';
import { invalidJob } from '../job/validation.js';
import type { InputPath } from './splits.js';

/**
 * Files, folders and globs. A comma is part of a name: give several paths as an array. For a job with
 * several `inputs`, give each one's by name, or as `name=path`, or one path for each in their order.
 */
export type JobInputPaths =
  string | readonly string[] | Readonly<Record<string, string | readonly string[]>>;

/**
 * Pairs each path with the format that reads it. An error mentions the output only if the command
 * takes one (`hasOutput`).
 * @throws `INVALID_JOB`
 */
export function bindInputs(
  { sources }: Job,
  given: JobInputPaths,
  parse: (text: string) => QualifiedPath,
  { hasOutput = true } = {},
): InputPath[] {
  const names = [...sources.keys()];
  const bound = nameEach(names, given);
  const only = sources.get(undefined)?.input;
  if (only?.madeUpSplits) {
    const remedy = hasOutput ? 'Name only its output.' : 'Name none.';
    if (bound.length > 0) throw invalidJob(`This job makes its own input. ${remedy}`);
    return [{ path: { scheme: 'made-up', path: '/input' }, format: only }];
  }
  if (bound.length === 0) {
    const more = hasOutput ? ' as well as an output.' : '. Name a file, a folder or a glob.';
    throw invalidJob(`This job needs at least one input${more}`);
  }
  if (
    bound.some(([name]) => !sources.has(name)) ||
    names.some((name) => !bound.some(([had]) => had === name))
  ) {
    if (sources.has(undefined))
      throw invalidJob('This job has no named inputs. Give its paths as a list.');
    const example = names.map((name) => `${name}=PATH`).join(' ');
    throw invalidJob(
      `This job has ${names.length} named input(s). Give a path for each, in this order, or name them: ${example}`,
    );
  }
  return bound.map(([inputName, text]) => ({
    inputName,
    path: parse(text),
    format: required(sources.get(inputName), 'an input whose name was checked').input,
  }));
}

type NamedPath = readonly [name: string | undefined, path: string];

function nameEach(names: readonly (string | undefined)[], given: JobInputPaths): NamedPath[] {
  if (typeof given !== 'string' && !Array.isArray(given)) {
    return Object.entries(given).flatMap(([name, paths]) =>
      [paths].flat().map((path): NamedPath => [name, path]),
    );
  }
  const paths = [given].flat() as string[];
  const labelled = paths.map((path): NamedPath => {
    const name = names.find((name) => name !== undefined && path.startsWith(`${name}=`));
    return name === undefined ? [undefined, path] : [name, path.slice(name.length + 1)];
  });
  const isByOrder = labelled.every(([name]) => name === undefined) && paths.length === names.length;
  return isByOrder ? paths.map((path, i) => [names[i], path]) : labelled;
}

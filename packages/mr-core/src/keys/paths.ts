/* The keys that name a job's files. */
import {
  readSettings,
  required,
  settingTypes,
  type Configuration,
  type Setting,
} from '@howdah/contracts';
import type { CacheRequest } from '../client/cache-files.js';
import type { JobInputPaths } from '../client/named-inputs.js';
import { refusal } from './refusal.js';

const { text } = settingTypes;

/** They belong beside a job's own paths, and so neither in a job file nor in a cluster's keys. */
export const pathSettings = {
  input: {
    keys: ['mapred.input.dir', 'mapreduce.input.fileinputformat.inputdir'],
    type: text,
    default: '',
    description: 'More inputs, with commas between them.',
  },
  output: {
    keys: ['mapred.output.dir', 'mapreduce.output.fileoutputformat.outputdir'],
    type: text,
    default: '',
    description: "The job's output. It must be the folder that the command names.",
  },
  files: {
    keys: ['mapred.cache.files', 'mapreduce.job.cache.files'],
    type: text,
    default: '',
    description: 'More files for the distributed cache. On a cluster, a bare path is on its HDFS.',
  },
  archives: {
    keys: ['mapred.cache.archives', 'mapreduce.job.cache.archives'],
    type: text,
    default: '',
    description: 'The same for archives.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** The spellings of the key that says where bare paths are. */
export const DEFAULT_FILE_SYSTEM_KEYS: readonly string[] = ['fs.default.name', 'fs.defaultFS'];

/** A job's paths, and its keys. */
export interface JobPaths extends CacheRequest {
  readonly input?: JobInputPaths;
  /** Its output folder, if it writes one. */
  readonly output?: string;
  /** The keys that it was given. */
  readonly conf?: Configuration;
}

/** Whether `key` is one of {@link pathSettings}. */
export function isPathKey(key: string): boolean {
  return Object.values<Setting<unknown>>(pathSettings).some(({ keys }) => keys.includes(key));
}

/**
 * `job`, with the paths that its keys name.
 * @param bareScheme - The file system of bare paths, such as `file` or `hdfs`.
 * @throws `UNSUPPORTED` if a key disagrees with the job's own paths.
 */
export function withConfiguredPaths<Job extends JobPaths>(job: Job, bareScheme: string): Job {
  const { conf = {}, input = [], output, files = [], archives = [] } = job;
  const listed = readSettings(pathSettings, conf);
  function refuse({ keys }: Pick<Setting<unknown>, 'keys'>, reason: string): never {
    const key = required(
      keys.find((spelling) => conf[spelling]),
      'a key that is set',
    );
    throw refusal(key, String(conf[key]), reason);
  }

  for (const key of DEFAULT_FILE_SYSTEM_KEYS) {
    if (!conf[key] || schemeOfDefault(conf[key]) === bareScheme) continue;
    const reason =
      bareScheme === 'file'
        ? "This job's bare paths are local files. Leave the key out, or name a cluster with --cluster DIR."
        : "This job's bare paths are on its cluster's HDFS. Leave the key out, and write file: before a local path.";
    refuse({ keys: [key] }, reason);
  }
  const normalize = (path: string): string => path.replace(/^(\.\/)+|\/+$/g, '');
  if (listed.output && output !== undefined && normalize(listed.output) !== normalize(output)) {
    refuse(pathSettings.output, `The job's output is ${output}. Keep one of the two.`);
  }
  const isByName = typeof input !== 'string' && !Array.isArray(input);
  if (listed.input && isByName) refuse(pathSettings.input, 'Give each named input its own paths.');
  const own = [input].flat() as string[];
  // Streaming tells its scripts of the inputs by this key.
  const isOwnList = !listed.input || listed.input === joinPaths(own).trim();
  const more = isOwnList ? [] : splitPaths(listed.input).filter((path) => !own.includes(path));
  // A bare path of the cache would be a local one.
  const cached = (list: string): string[] =>
    splitPaths(list).map((path) => (/^\w+:/.test(path) ? path : `${bareScheme}:${path}`));
  return {
    ...job,
    input: more.length === 0 ? input : [...more, ...own],
    files: [...files, ...cached(listed.files)],
    archives: [...archives, ...cached(listed.archives)],
  };
}

/** Cuts a list of paths at commas, but not at those in a glob's braces or after a backslash. */
export function splitPaths(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/\\,|./gs)) {
    if (token === '{') depth++;
    if (token === '}' && depth > 0) depth--;
    if (token === ',' && depth === 0) items.push('');
    else items.push(items.pop() + (token === '\\,' && depth === 0 ? ',' : token));
  }
  return items.filter((item) => item !== '');
}

/** Paths as one list, in Hadoop's form. */
export function joinPaths(paths: readonly string[]): string {
  return paths
    .map((path) => (splitPaths(path).length > 1 ? path.replaceAll(',', '\\,') : path))
    .join();
}

/** Hadoop also takes `local`, and an address with no scheme for HDFS. */
function schemeOfDefault(uri: string): string {
  return uri.trim() === 'local' ? 'file' : (/^\s*(\w+):\//.exec(uri)?.[1] ?? 'hdfs');
}

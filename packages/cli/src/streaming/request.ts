import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { allSettings, BundledJob, type JobRequest } from '@howdah/cluster';
import { HowdahError, overlay, readSettings, type Configuration } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import { formatSettings } from '@howdah/job-api/framework';
import {
  checkGivenKeys,
  DEFAULT_FILE_SYSTEM_KEYS,
  isDaemonKey,
  jobSettings,
  joinPaths,
  pathSettings,
  splitPaths,
  streamingSettings,
} from '@howdah/mr-core/keys';
import { joinWords, prepareCommands, streamingBundle } from '@howdah/streaming';
import { printable } from '../printable.js';
import { expandReferences, readConfFiles } from './conf-file.js';
import type { StreamingFlags } from './flags.js';

/** One entry of the distributed cache. */
interface Cached {
  /** Its path or URI. */
  readonly source: string;
  /** What tasks call it. */
  readonly name: string;
  /** Its path on this machine, if it is here. */
  readonly localPath?: string;
}

/** The job that Hadoop's flags ask for. With `-verbose`, its configuration is printed. */
export async function requestOf(
  flags: StreamingFlags,
  hasCluster: boolean,
): Promise<JobRequest<BundledJob>> {
  const listed = (lists: readonly string[] = [], isLocal: boolean): Cached[] =>
    lists.flatMap(splitPaths).map((text) => parseCached(text, isLocal));
  const files = [
    ...(flags.file ?? []).map((path) => parseCached(path, true)),
    ...listed(flags.files, true),
    ...listed(flags.cacheFile, !hasCluster),
  ];
  const archives = [...listed(flags.archives, true), ...listed(flags.cacheArchive, !hasCluster)];
  const given = await confOf(flags, hasCluster);
  checkGivenKeys(given, streamingBundle);
  const byKey = readSettings(pathSettings, given);
  const named = flags.input.flatMap((list) =>
    !hasCluster && existsSync(list) ? list : splitPaths(list),
  );
  const input = [...splitPaths(byKey.input).filter((path) => !named.includes(path)), ...named];
  const conf = overlay(allSettings, given, { [pathSettings.input.keys[0]]: joinPaths(input) });
  const shipped = new Map([
    ...[...files, ...listed([byKey.files], !hasCluster)].map(
      ({ name, localPath }) => [name, localPath] as const,
    ),
    ...[...archives, ...listed([byKey.archives], !hasCluster)].map(
      ({ name }) => [name, undefined] as const,
    ),
  ]);
  for (const [key, value] of flags.verbose ? Object.entries(conf) : []) {
    process.stderr.write(printable(`${key}=${value}\n`));
  }
  const spell = ({ source, name }: Cached): string => `${source}#${name}`;
  return {
    job: new BundledJob('streamjob', streamingBundle),
    input,
    output: flags.output,
    files: files.map(spell),
    archives: archives.map(spell),
    conf: prepareCommands(conf, shipped),
  };
}

/** Later ones win: the `-conf` files, then `-D`, then the flags that stand for keys. */
async function confOf(flags: StreamingFlags, hasCluster: boolean): Promise<Configuration> {
  const { mapper, combiner, reducer, partitioner, callerDirectory, environment } =
    streamingSettings;
  const defined = Object.fromEntries([...(flags.D ?? []), ...(flags.jobconf ?? [])]);
  const inFiles = await readConfFiles(flags.conf ?? []);
  // A site's files also describe its daemons, and the flags may have named another place.
  const isOverridden = (key: string): boolean =>
    hasCluster
      ? !(key in defined) && isDaemonKey(key)
      : flags.fs !== undefined && DEFAULT_FILE_SYSTEM_KEYS.includes(key);
  const given = Object.entries(expandReferences(overlay(allSettings, inFiles, defined)));
  const conf = Object.fromEntries(given.filter(([key]) => !isOverridden(key)));

  const isMapOnly = flags.reducer === 'NONE';
  const earlier = readSettings({ environment }, conf);
  const added = joinWords((flags.cmdenv ?? []).map((variable) => variable.join('=')));
  const byFlag = [
    [mapper, flags.mapper],
    [combiner, flags.combiner],
    [reducer, isMapOnly ? undefined : flags.reducer],
    [partitioner, flags.partitioner],
    [formatSettings.inputFormat, flags.inputformat],
    [formatSettings.outputFormat, flags.outputformat],
    [jobSettings.reducers, isMapOnly ? 0 : flags.numReduceTasks],
    [callerDirectory, hasCluster ? undefined : process.cwd()],
    [environment, added ? `${earlier.environment} ${added}`.trim() : undefined],
  ] as const;
  const entries = byFlag.flatMap(([{ keys }, value]) =>
    value === undefined ? [] : [[keys[0], String(value)]],
  );
  return overlay(allSettings, conf, Object.fromEntries(entries));
}

/** @param isLocal - Whether a bare path is on this machine. */
function parseCached(text: string, isLocal: boolean): Cached {
  // A `#` may be part of the file's own name.
  const hash = isLocal && existsSync(text) ? -1 : text.lastIndexOf('#');
  const source = hash < 0 ? text : text.slice(0, hash);
  const alias = hash < 0 ? undefined : text.slice(hash + 1);
  const hasScheme = /^([a-z]+:\/|hdfs:|file:)/.test(source);
  const isHere = hasScheme ? source.startsWith('file:') : isLocal;
  if (!isHere) {
    const uri = hasScheme ? source : `hdfs:${source}`;
    return { source: uri, name: alias ?? basename(uri.replace(/^hdfs:/, '')) };
  }
  const localPath = resolveLocalPath(source.replace(/^file:(\/\/(?=\/))?/, ''));
  if (!existsSync(localPath))
    throw new HowdahError('NOT_FOUND', `There is no file ${source} to ship.`);
  return { source: `file:${localPath}`, name: alias ?? basename(localPath), localPath };
}

import { baseName } from '@howdah/contracts';
import * as fsShell from '@howdah/fs-shell';
import { formatMode, type ContentSummary } from '@howdah/hdfs-core';
import { localTime, utcTime } from '../formats.js';

/** Columns are fitted to this many lines at a time, so a long listing needs little memory. */
const LINES_PER_FIT = 1000;

/** Writes a number of bytes. */
export type SizeFormat = (bytes: number) => string;

/** A path as `-ls` shows it, which is also a way to name it. */
export function shownPath(place: fsShell.Place): string {
  return place.volume.scheme === 'hdfs' ? place.path : fsShell.uriOf(place);
}

/** The lines of `-ls`. */
export async function* listingLines(
  entries: AsyncIterable<fsShell.Entry>,
  size: SizeFormat,
): AsyncGenerator<string> {
  const widths = { owner: 0, group: 0, size: 10 };
  const line = (entry: fsShell.Entry): string =>
    [
      `${entry.type === 'file' ? '-' : 'd'}${formatMode(entry.mode)}`,
      String(entry.type === 'file' ? entry.replication : '-').padStart(3),
      entry.owner.padEnd(widths.owner),
      entry.group.padEnd(widths.group),
      size(entry.sizeBytes).padStart(widths.size),
      localTime(entry.modifiedMs).slice(0, -3),
      shownPath(entry),
    ].join(' ');
  const held: fsShell.Entry[] = [];
  for await (const entry of entries) {
    widths.owner = Math.max(widths.owner, entry.owner.length);
    widths.group = Math.max(widths.group, entry.group.length);
    widths.size = Math.max(widths.size, size(entry.sizeBytes).length);
    if (held.push(entry) === LINES_PER_FIT) yield* held.splice(0).map(line);
  }
  yield* held.map(line);
}

/** The columns of `-count`. */
export function countColumns(summary: ContentSummary, size: SizeFormat): string[] {
  const { directories, files, sizeBytes } = summary;
  return [`${directories}`.padStart(12), `${files}`.padStart(12), size(sizeBytes).padStart(18)];
}

/** The columns that `-count -q` puts before those: each quota, and what is left of it. */
export function quotaColumns(summary: ContentSummary, size: SizeFormat): string[] {
  const { nameQuota, spaceQuotaBytes, directories, files, spaceBytes } = summary;
  const pair = (quota: number | undefined, used: number, format: SizeFormat): string[] =>
    quota === undefined ? ['none', 'inf'] : [format(quota), format(quota - used)];
  return [
    ...pair(nameQuota, directories + files, String),
    ...pair(spaceQuotaBytes, spaceBytes, size),
  ].map((text, column) => text.padStart(column === 0 ? 12 : 15));
}

const STAT_FIELDS: Readonly<Record<string, (entry: fsShell.Entry) => string | number>> = {
  a: ({ mode }) => mode.toString(8),
  A: ({ mode }) => formatMode(mode),
  b: ({ sizeBytes }) => sizeBytes,
  F: ({ type }) => (type === 'file' ? 'regular file' : 'directory'),
  g: ({ group }) => group,
  n: ({ path }) => baseName(path),
  o: ({ blockSizeBytes }) => blockSizeBytes,
  r: ({ replication }) => replication,
  u: ({ owner }) => owner,
  y: ({ modifiedMs }) => utcTime(modifiedMs),
  Y: ({ modifiedMs }) => modifiedMs,
  '%': () => '%',
};
const STAT_FIELD = new RegExp(`%([${Object.keys(STAT_FIELDS).join('')}])`, 'g');

/** Whether the first argument of `-stat` is a format, and not a path with a `%` in it. */
export function isStatFormat(text: string): boolean {
  return text.search(STAT_FIELD) >= 0 && !/^(\.?\/|file:|hdfs:)/.test(text);
}

/** The lines of `-stat`. */
export function statLines(format: string, entry: fsShell.Entry): string[] {
  const fill = (_: string, letter: string): string => String(STAT_FIELDS[letter]!(entry));
  return format.split('\n').map((line) => line.replace(STAT_FIELD, fill));
}

/*
 * Hadoop cuts a file at its blocks, so that each map can run beside its data. A local file has no
 * such places, and a cut of 80 MB into 64 and 16 only leaves one core idle.
 */
import type { Configuration, FileStatus, JobBundle } from '@howdah/contracts';
import { jobSettings } from '../settings.js';

/** A split is not made smaller than this share of a block only to fill more slots. */
const MIN_BLOCK_SHARE = 1 / 8;

/** Whether the user has a say in how large splits are. */
export function setsSplitSize(conf: Configuration): boolean {
  const { mapsHint, minSplitBytes, maxSplitBytes } = jobSettings;
  return [mapsHint, minSplitBytes, maxSplitBytes].some(({ keys }) =>
    keys.some((key) => key in conf),
  );
}

/** Whether a job's code calls `named`. A job need not declare its named outputs, so only its text can tell. */
export function mayUseNamedOutputs({ code }: JobBundle): boolean {
  return /\bnamed\d*\(/.test(code);
}

/**
 * The size of a file's splits, if they are equal, at most a block each, and give each slot about the
 * same share of the job's input.
 * @param totalBytes - The size of all the job's input.
 * @param slots - How many maps run at once.
 */
export function evenSplitBytes(
  { sizeBytes, blockSizeBytes }: Pick<FileStatus, 'sizeBytes' | 'blockSizeBytes'>,
  totalBytes: number,
  slots: number,
): number {
  const waves = Math.ceil(totalBytes / (slots * blockSizeBytes));
  const goalBytes = Math.max(totalBytes / (slots * waves), MIN_BLOCK_SHARE * blockSizeBytes);
  const count = Math.max(Math.round(sizeBytes / goalBytes), Math.ceil(sizeBytes / blockSizeBytes));
  return Math.ceil(sizeBytes / count);
}

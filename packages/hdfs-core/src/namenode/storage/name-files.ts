/*
 * What a name directory holds:
 *
 *   fsimage_<epoch>_<txid>   the namespace after edit number <txid>
 *   edits_<epoch>_<txid>     a segment of the edit log, from edit number <txid> on
 *
 * Each start of the NameNode begins a new epoch, with a new image. So a log is never continued
 * after a crash, and a directory that missed a start is known to be behind.
 */
import { HowdahError, type Reporter } from '@howdah/contracts';
import {
  damaged,
  describeFile,
  jsonOf,
  readRecords,
  type ReadableFiles,
} from '../../common/records.js';
import { applyEdit } from '../namespace/apply-edit.js';
import type { Edit } from '../namespace/edits.js';
import type { Namespace } from '../namespace/namespace.js';
import { loadImage } from './image.js';

/** An image that is still being written. It is ignored until it is renamed. */
export const UNFINISHED_IMAGE = 'fsimage.ckpt';

/** The image in a SecondaryNameNode's storage. */
export const CHECKPOINT_IMAGE = 'fsimage';

/** A point in the history of a namespace. */
export interface Position {
  /** Counts the starts of the NameNode. */
  readonly epoch: number;
  /** The transaction id: edits are numbered from 1, starting at the format. */
  readonly txid: number;
}

/** An image or a segment. */
export interface NameFile extends Position {
  readonly kind: 'fsimage' | 'edits';
}

/** One record of a segment: the edits that one sync made durable. */
export interface Batch {
  /** The number of its last edit. */
  readonly txid: number;
  /** The edits. There are none in the batch that marks a clean stop. */
  readonly edits: readonly Edit[];
}

/** Orders positions, the earlier first. */
export function comparePositions(a: Position, b: Position): number {
  return a.epoch - b.epoch || a.txid - b.txid;
}

/** A file's name, such as `edits_1_29`. */
export function nameOf({ kind, epoch, txid }: NameFile): string {
  return `${kind}_${epoch}_${txid}`;
}

/** What the file called `name` is, if it is an image or a segment. */
export function parseName(name: string): NameFile | undefined {
  const [, kind, epoch, txid] = /^(fsimage|edits)_(\d+)_(\d+)$/.exec(name) ?? [];
  if (kind === undefined) return undefined;
  return { kind: kind as NameFile['kind'], epoch: Number(epoch), txid: Number(txid) };
}

/** The images and segments in a directory, the earlier first. */
export async function listNameFiles(files: ReadableFiles): Promise<NameFile[]> {
  return (await files.list()).flatMap((name) => parseName(name) ?? []).sort(comparePositions);
}

/**
 * The newest image in a directory, with the edits after it replayed up to `lastTxid`.
 * @throws `CORRUPT_DATA` for damage, or if a file is missing.
 */
export async function loadNamespace(
  files: ReadableFiles,
  lastTxid: number,
  report: Reporter,
): Promise<Namespace> {
  const missing = (name: string): HowdahError =>
    new HowdahError('CORRUPT_DATA', `${describeFile(files, name)} is missing.`);
  const all = await listNameFiles(files);
  const image = all.findLast(({ kind }) => kind === 'fsimage');
  if (!image) throw missing('fsimage_*');
  const namespace = await loadImage(files, nameOf(image));
  const present = new Set(all.map(nameOf));

  // An image is installed only once the segment after it exists, so even an empty one must be there.
  do {
    const name = nameOf({ kind: 'edits', epoch: image.epoch, txid: namespace.txid + 1 });
    if (!present.delete(name)) throw missing(name);
    let end = 0;
    for await (const record of readRecords(files, name)) {
      const { txid, edits } = jsonOf<Batch>(record);
      if (txid > lastTxid) return namespace;
      for (const edit of edits) applyEdit(namespace, edit);
      end = record.end;
    }
    if (end < (await files.size(name))) {
      if (namespace.txid < lastTxid) throw damaged(files, name, end);
      report({ type: 'editlog.tail-dropped', file: describeFile(files, name), offset: end });
    }
  } while (namespace.txid < lastTxid);
  return namespace;
}

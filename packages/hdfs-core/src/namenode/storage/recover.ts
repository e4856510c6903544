import { hasCode, HowdahError, messageOf, type Reporter, type Storage } from '@howdah/contracts';
import { findRecords, jsonOf, writeFile, type StoredRecord } from '../../common/records.js';
import type { Namespace } from '../namespace/namespace.js';
import { EditLog } from './edit-log.js';
import { encodeImage, loadImage, readImageHeader } from './image.js';
import { NameDirectory } from './name-directory.js';
import {
  CHECKPOINT_IMAGE,
  comparePositions,
  listNameFiles,
  loadNamespace,
  nameOf,
  parseName,
  UNFINISHED_IMAGE,
  type Batch,
  type Position,
} from './name-files.js';

/** More stamps than the edits after a checkpoint can have issued. */
const STAMPS_TO_SKIP = 2 ** 24;

/** Where a namespace can come from when the name directories are empty. */
export interface Origins {
  /** Makes a new, empty namespace. */
  format(): Namespace;
  /** A SecondaryNameNode's storage, to be used instead. */
  readonly checkpoint?: Storage;
  /** In milliseconds since 1970. */
  readonly nowMs: number;
}

/** A namespace, ready to be changed. */
export interface Recovered {
  readonly namespace: Namespace;
  readonly log: EditLog;
  readonly origin: 'formatted' | 'imported' | 'loaded';
}

/** The position of the latest edit in a directory, even if some of its files are damaged. */
export interface DirectoryState extends Position {
  readonly directory: NameDirectory;
  /** From its newest image, if that can be read. */
  readonly namespaceId?: number;
  /** Its newest image. */
  readonly image?: Position;
}

/**
 * Loads the name directory that has the latest edits, and begins a new epoch in all.
 * @throws `CORRUPT_DATA` rather than start from anything older; `INCOMPATIBLE_STORAGE`
 */
export async function recover(
  storages: readonly Storage[],
  origins: Origins,
  report: Reporter,
): Promise<Recovered> {
  if (storages.length === 0) {
    throw new HowdahError('INVALID_ARGUMENT', 'A NameNode needs at least one name directory.');
  }
  const directories = directoriesOf(storages);
  const states = (await Promise.all(directories.map(inspect))).filter((found) => !!found);
  states.sort((a, b) => comparePositions(b, a));
  const [newest] = states;
  checkAgreement(states, origins);
  if (newest) checkOneHistory(newest, states);

  const namespace = newest
    ? await loadNewest(newest, states, report)
    : await formatOrImport(origins);
  const log = await beginEpoch(directories, (newest?.epoch ?? 0) + 1, namespace, report);
  const origin = newest ? 'loaded' : origins.checkpoint ? 'imported' : 'formatted';
  return { namespace, log, origin };
}

/** The name directories that `storages` hold. */
export function directoriesOf(storages: readonly Storage[]): NameDirectory[] {
  return storages.map(
    (storage, index) =>
      new NameDirectory(storage, storage.location ?? `name directory ${index + 1}`),
  );
}

/** Stores `namespace` as the first image of an epoch, and opens the log that follows it. */
export async function beginEpoch(
  directories: readonly NameDirectory[],
  epoch: number,
  namespace: Namespace,
  report: Reporter,
): Promise<EditLog> {
  const log = new EditLog(directories, epoch, namespace.txid, report);
  // A start that was interrupted may have begun this epoch already, at another edit.
  await log.inEach(async ({ storage }) => {
    for (const file of await listNameFiles(storage)) {
      if (file.epoch >= epoch) await storage.delete(nameOf(file));
    }
  });
  await log.roll();
  await log.inEach(async (directory) => {
    await writeFile(directory.storage, UNFINISHED_IMAGE, encodeImage(namespace));
    await directory.installImage({ epoch, txid: namespace.txid });
  });
  return log;
}

/** What a directory holds. It is `undefined` if it is empty, or has only an unfinished first start. */
export async function inspect(directory: NameDirectory): Promise<DirectoryState | undefined> {
  const { storage, label } = directory;
  const unknownFile = (await storage.list()).find(
    (name) => name !== UNFINISHED_IMAGE && !parseName(name),
  );
  if (unknownFile !== undefined) {
    throw new HowdahError(
      'INCOMPATIBLE_STORAGE',
      `${label} holds ${unknownFile}, which is not a NameNode's. Give the NameNode a folder of its own.`,
    );
  }
  let latest: Position | undefined;
  let image: Position | undefined;
  let namespaceId: number | undefined;
  const note = (position: Position): void => {
    if (!latest || comparePositions(position, latest) > 0) latest = position;
  };
  for (const file of await listNameFiles(storage)) {
    if (file.kind === 'fsimage') {
      image = file;
      note(file);
      namespaceId = await readImageHeader(storage, nameOf(file)).then(
        (header) => header.namespaceId,
        (error: unknown) => (hasCode(error, 'CORRUPT_DATA') ? undefined : Promise.reject(error)),
      );
    } else {
      // A segment is begun only when every edit before it is durable.
      if (file.epoch === latest?.epoch) note({ epoch: file.epoch, txid: file.txid - 1 });
      let last: StoredRecord | undefined;
      for await (const record of findRecords(storage, nameOf(file))) last = record;
      if (last) note({ epoch: file.epoch, txid: jsonOf<Batch>(last).txid });
    }
  }
  return latest && { epoch: latest.epoch, txid: latest.txid, directory, namespaceId, image };
}

function checkAgreement(states: readonly DirectoryState[], { checkpoint }: Origins): void {
  const [first, ...others] = states.filter(({ namespaceId }) => namespaceId !== undefined);
  const other = others.find(({ namespaceId }) => namespaceId !== first?.namespaceId);
  if (first && other) {
    const both = `${first.directory.label} and ${other.directory.label}`;
    const problem = `${both} belong to different namespaces. Leave one of them out.`;
    throw new HowdahError('INCOMPATIBLE_STORAGE', problem);
  }
  if (checkpoint && states[0]) {
    throw new HowdahError(
      'ALREADY_EXISTS',
      `${states[0].directory.label} already holds a namespace. Import into empty directories.`,
    );
  }
}

/** An epoch begins with every edit that its start could see. If it lacks one, the directories have diverged. */
function checkOneHistory(
  { directory, epoch, image }: DirectoryState,
  states: readonly DirectoryState[],
): void {
  if (image?.epoch !== epoch) return;
  const leftOut = states.find((other) => other.epoch < epoch && other.txid > image.txid);
  if (!leftOut) return;
  throw new HowdahError(
    'INCOMPATIBLE_STORAGE',
    `${leftOut.directory.label} has edits that ${directory.label} lacks, since the NameNode has ` +
      'run without it. Leave out, or empty, the one whose changes you can do without.',
  );
}

async function loadNewest(
  newest: DirectoryState,
  states: readonly DirectoryState[],
  report: Reporter,
): Promise<Namespace> {
  const problems: string[] = [];
  for (const { directory } of states.filter((found) => comparePositions(found, newest) === 0)) {
    try {
      return await loadNamespace(directory.storage, newest.txid, report);
    } catch (error) {
      if (!hasCode(error, 'CORRUPT_DATA')) throw error;
      problems.push(messageOf(error));
    }
  }
  throw new HowdahError(
    'CORRUPT_DATA',
    `${problems.join(' ')} No other name directory is as recent. Restore the file, or import the ` +
      "SecondaryNameNode's checkpoint into empty directories.",
  );
}

async function formatOrImport({ format, checkpoint, nowMs }: Origins): Promise<Namespace> {
  if (!checkpoint) return format();
  if (!(await checkpoint.list()).includes(CHECKPOINT_IMAGE)) {
    const place = checkpoint.location ?? 'the given storage';
    throw new HowdahError('NOT_FOUND', `There is no checkpoint in ${place}.`);
  }
  const namespace = await loadImage(checkpoint, CHECKPOINT_IMAGE);
  // Replicas still carry the stamps of the lost edits, and those of any earlier import.
  // None is issued again; but `generation` stays, so that such a replica is seen to be newer.
  namespace.generationFloor = namespace.nextGeneration + STAMPS_TO_SKIP + Math.floor(nowMs);
  return namespace;
}

import { baseName, HowdahError } from '@howdah/contracts';
import { isSideFile } from './side-files.js';
import { entryAt, placeIn, uriOf, type Entry } from './volume.js';
import { childrenOf } from './walk.js';

const NEWLINE = Uint8Array.of(0x0a);

/** Which files of a directory are merged. */
export interface MergeOptions {
  /** Whether those of its subfolders are too. If not, a subfolder is refused. */
  readonly recursive?: boolean;
  /** Called for each subfolder that is left out, as `_logs` is. */
  readonly onHiddenFolder?: (folder: Entry) => void;
}

/** Whether `entry` is a folder that jobs skip, such as `_logs` or `_temporary`. */
function isHiddenFolder({ type, path }: Entry): boolean {
  return type === 'directory' && /^[_.]/.test(baseName(path));
}

/**
 * The files that `-getmerge` takes of `source`, in order of name.
 * @throws `IS_A_DIRECTORY` for a subfolder; `INVALID_ARGUMENT` for the output of an unfinished job.
 */
export async function* filesToMerge(
  source: Entry,
  options: MergeOptions,
): AsyncGenerator<Entry, void> {
  if (source.problem) throw source.problem;
  if (source.type === 'file') return yield source;
  for await (const child of childrenOf(source)) {
    const name = baseName(child.path);
    // Some committers write a summary of the job into the marker.
    if (isSideFile(name) || (name === '_SUCCESS' && child.sizeBytes > 0)) continue;
    if (isHiddenFolder(child)) {
      if (name === '_temporary') await checkFinished(source);
      options.onHiddenFolder?.(child);
    } else if (child.type === 'file' || options.recursive) {
      yield* filesToMerge(child, options);
    } else {
      const hint = "Add -R to merge its files too, or name the files with a glob, as 'DIR/part-*'.";
      const problem = `${uriOf(source)} holds a folder, ${name}.`;
      throw new HowdahError('IS_A_DIRECTORY', `${problem} ${hint}`);
    }
  }
}

async function checkFinished(output: Entry): Promise<void> {
  if (await entryAt(placeIn(output, '_SUCCESS'))) return;
  const problem = `${uriOf(output)} holds _temporary and no _SUCCESS, so its job has not finished.`;
  const hint = "To merge the parts that are there, name them with a glob, as 'DIR/part-*'.";
  throw new HowdahError('INVALID_ARGUMENT', `${problem} ${hint}`);
}

/** The bytes of `files`, one after another. */
export async function* joinedContent(
  files: AsyncIterable<Entry>,
  { addsNewlines = false, skipsEmpty = false } = {},
): AsyncGenerator<Uint8Array, void> {
  for await (const { volume, path } of files) {
    let isEmpty = true;
    for await (const chunk of volume.read(path)) {
      isEmpty &&= chunk.length === 0;
      yield chunk;
    }
    if (addsNewlines && !(isEmpty && skipsEmpty)) yield NEWLINE;
  }
}

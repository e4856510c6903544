// Ways to compare what two jobs wrote.
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { partFiles } from '../peer/parts.js';

/** The lines of all of a job's part files. */
export function partLines(output) {
  return partFiles(output).flatMap((path) => readFileSync(path, 'utf8').split('\n').slice(0, -1));
}

/** Whether two jobs' part files have the same names and bytes. */
export async function hasSameParts(output, ours) {
  return isDeepStrictEqual(await partDigests(output), await partDigests(ours));
}

/**
 * A check that two jobs wrote the same lines, in any order, and at least one. Each side's are first
 * rewritten by its function.
 */
export function sameLines({ theirs = (line) => line, ours = (line) => line } = {}) {
  return async (theirOutput, ourOutput) => {
    const expected = await unorderedDigest(theirOutput, theirs);
    return (
      expected.count > 0 && isDeepStrictEqual(await unorderedDigest(ourOutput, ours), expected)
    );
  };
}

/** The SHA-256 of a stream. */
export async function digest(stream) {
  const hash = createHash('sha256');
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest('hex');
}

async function unorderedDigest(output, rewrite) {
  let [count, sum] = [0, 0];
  for (const path of partFiles(output)) {
    for await (const line of createInterface(createReadStream(path))) {
      count++;
      sum = (sum + crc32(rewrite(line))) % 2 ** 48;
    }
  }
  return { count, sum };
}

function partDigests(folder) {
  return Promise.all(
    partFiles(folder).map(async (path) => [basename(path), await digest(createReadStream(path))]),
  );
}

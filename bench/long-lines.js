// The memory that one line takes, when it is as long as a line may be.
import { createReadStream } from 'node:fs';
import { partFiles } from '../peer/parts.js';
import { HOWDAH, howdah } from './contenders.js';
import { smallInput } from './inputs.js';
import { digest } from './outputs.js';

const LIMIT_BYTES = 64 * 1024 * 1024;

/** The cases, each of which may take `limitMb` in any one process. */
export function longLineCases(limitMb) {
  /** `output` gives the one part file that has anything in it. */
  const onLine = (about, contender, unit, output) => ({
    about: `${about}, on one line of 64 MiB`,
    contenders({ scale, folder }) {
      const count = Math.ceil((LIMIT_BYTES * Math.min(scale, 1)) / unit.length);
      const line = unit.repeat(count);
      const isRight = async (parts) =>
        (await digest(joined(parts))) === (await digest([output(line, count)]));
      return [{ ...contender(smallInput(folder, [`${line}\n`])), isRight }];
    },
    limitMb,
  });
  const wordCount = (input) => howdah('wordcount', input);
  return {
    'long-word': onLine('word count of one word', wordCount, 'a', (line) => `${line}\t1\n`),
    'long-words': onLine(
      'word count of many words',
      wordCount,
      'the ',
      (_, count) => `the\t${count}\n`,
    ),
    'long-sort': onLine(
      'sort',
      (input) => howdah('sort', input),
      'a',
      (line) => `${line}\t\n`,
    ),
    'long-cat': onLine('Streaming through cat', cat, 'a', (line) => `${line}\t\n`),
  };
}

function cat(input) {
  return {
    name: 'Howdah',
    command: (output) => ({
      program: process.execPath,
      args: [
        HOWDAH,
        'streaming',
        '-mapper',
        'cat',
        '-reducer',
        'cat',
        '-input',
        input,
        '-output',
        output,
      ],
    }),
  };
}

async function* joined(output) {
  for (const path of partFiles(output)) yield* createReadStream(path);
}

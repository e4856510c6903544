import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { replay } from './transcripts/runner.js';

const folder = fileURLToPath(new URL('transcripts/', import.meta.url));

test.each(readdirSync(folder).filter((name) => name.endsWith('.txt')))(
  'the JobTracker answers as in %s',
  (name) => expect(replay(readFileSync(folder + name, 'utf8'))).toMatchFileSnapshot(folder + name),
);

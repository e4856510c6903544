/* Runs each .txt file in this folder on the NameNode's state machine. README.md has the format. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkState } from './check-state.js';
import { Driver } from './driver.js';

const SEPARATOR = '----';

/** The transcript again, with what the NameNode answers now after each command. */
function run(transcript) {
  const driver = new Driver();
  const paragraphs = transcript
    .trim()
    .split(/\n\n+/)
    .map((paragraph) => {
      const input = paragraph.split(`\n${SEPARATOR}`)[0];
      const commands = input.split('\n').filter((line) => !line.startsWith('#'));
      if (commands.length === 0) return input;
      const output = commands.flatMap((command) => {
        const lines = driver.run(command);
        checkState(driver.system);
        return lines;
      });
      return [input, SEPARATOR, ...(output.length > 0 ? output : ['(nothing)'])].join('\n');
    });
  return `${paragraphs.join('\n\n')}\n`;
}

const names = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.txt'));

test.each(names)('the NameNode answers as %s says', async (name) => {
  const path = join(import.meta.dirname, name);
  await expect(run(readFileSync(path, 'utf8'))).toMatchFileSnapshot(path);
});

/*
 * Release 0.1.3 wrote both files in v1, so do not regenerate them: run.jsonl is a simulated run with a
 * failed pipeline, a corrupt replica, both kinds of checkpoint, and a failed and a speculative attempt.
 * drawing.txt is `drawingOf` that run, on that release's code.
 */
import { readFileSync } from 'node:fs';
import { parseTrace } from '@howdah/web-ui/views';
import { expect, test } from 'vitest';
import { drawingOf } from './drawing.js';

const read = (name) => readFileSync(new URL(`v1/${name}`, import.meta.url), 'utf8');
const text = read('run.jsonl');
const open = () => parseTrace([{ name: 'run.jsonl', text }]);

test('a trace that 0.1.3 wrote opens with every event unchanged', () => {
  const [, ...lines] = text.trimEnd().split('\n');
  expect(open()).toEqual({ events: lines.map((line) => JSON.parse(line)), warnings: [] });
});

test('a trace that 0.1.3 wrote is drawn as 0.1.3 drew it', () => {
  expect(drawingOf(open().events)).toBe(read('drawing.txt'));
});

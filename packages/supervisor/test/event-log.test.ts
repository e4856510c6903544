import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';
import { EventLog } from '../src/daemon/event-log.js';

const event = (pid) => ({ timeMs: 0, source: 'né\nnode', type: 'daemon.started', pid });
const linesOf = (path) => readFileSync(path, 'utf8').trimEnd().split('\n').map(JSON.parse);

test('a log keeps its latest events in two bounded files, across restarts', () => {
  const { cwd } = workspace();
  const path = join(cwd, 'log');
  for (let life = 0; life < 20; life++) {
    const log = new EventLog(path, 1000);
    for (let i = 0; i < 10; i++) log.write(event(10 * life + i));
    log.close();
  }
  expect(readdirSync(cwd)).toEqual(['log', 'log.1']);
  const events = [`${path}.1`, path].flatMap((file) => {
    const [header, ...rest] = linesOf(file);
    expect(header).toEqual({ format: 'howdah-log', version: 1 });
    expect(statSync(file).size).toBeLessThanOrEqual(1000);
    return rest;
  });
  expect(events.length).toBeGreaterThan(10);
  expect(events).toEqual(events.map((_, i) => event(200 - events.length + i)));
});

test('a log that cannot be written drops events until it can', () => {
  const { cwd } = workspace();
  const log = new EventLog(join(cwd, 'later/log'));
  log.write(event(1));
  mkdirSync(join(cwd, 'later'));
  log.write(event(2));
  log.close();
  expect(linesOf(join(cwd, 'later/log')).slice(1)).toEqual([event(2)]);
});

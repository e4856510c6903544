import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { allSettings } from '@howdah/cluster';
import { keyLikelyMeant, lookUpKey } from '@howdah/mr-core/keys';
import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { daemonSettings } from '@howdah/supervisor';
import { classPath } from '../../peer/install.js';
import { workspace } from '../support/command.js';

/** Constants with dots that are not keys: the names of files, classes and counters, and parts of keys. */
const NOT_A_KEY =
  /^(org|java|com)\.|\.(xml|jar|out|index|json|tmp|data|split|splitmetainfo)$|\.$|^(dr\.who|(free|heap|total)\.memory|committer_.*|fs\.option\..*)$/;

const found = { default: [], renamed: [], constant: [] };

beforeAll(() => {
  const printed = execFileSync('java', ['-cp', classPath(), 'Keys'], { encoding: 'utf8' });
  for (const line of printed.split('\n').filter(Boolean)) {
    const [kind, ...fields] = line.split('\t');
    found[kind].push(fields);
  }
});

function everyKey() {
  const constants = found.constant
    .map(([text]) => text)
    .filter((text) => /^[a-z][\w-]*(\.[\w-]*)+$/.test(text) && !NOT_A_KEY.test(text));
  return [
    ...new Set([...found.default.map(([key]) => key), ...found.renamed.flat(), ...constants]),
  ];
}

test("every key in Hadoop's jars is supported, harmless or refused", () => {
  expect(everyKey().length).toBeGreaterThan(1900);
  expect(everyKey().filter((key) => !lookUpKey(key))).toEqual([]);
});

test('none of them is treated as a typing mistake', () => {
  expect(everyKey().filter(keyLikelyMeant)).toEqual([]);
});

test('the old and the new name of a key are treated alike', () => {
  const tables = [daemonSettings, fifo.settings, fair.settings, capacity.settings];
  const settings = [...allSettings, ...tables.flatMap((table) => Object.values(table))];
  const treatmentOf = (key) => {
    const { kind, accepted } = lookUpKey(key);
    return [kind, accepted, settings.findIndex(({ keys }) => keys.includes(key))].join();
  };
  expect(found.renamed.length).toBeGreaterThan(200);
  expect(found.renamed.filter(([old, name]) => treatmentOf(old) !== treatmentOf(name))).toEqual([]);
});

test("a job runs with all of Hadoop's defaults as its configuration", async () => {
  const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const properties = found.default.map(
    ([key, value]) => `<property><name>${key}</name><value>${escape(value)}</value></property>`,
  );
  const { howdah, read } = workspace({
    in: 'b\t1\na\t2\n',
    'defaults.xml': `<configuration>${properties.join('\n')}</configuration>`,
  });
  const paths = ['-input', 'in', '-output', 'out'];
  const { code, stderr } = await howdah('streaming', '-conf', 'defaults.xml', ...paths);
  expect(code, stderr).toBe(0);
  expect(read('out/part-00000')).toBe('a\t2\nb\t1\n');
});

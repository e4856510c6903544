import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyValueBytesInput, keyValueTextInput, writables } from '@howdah/job-api';
import { counterTable } from '../../src/counters.js';
import { withCluster } from '../../../cluster/test/support.js';

const identities = {
  map: (key, value) => [[key, value]],
  reduce: (key, values) => [...values].map((value) => [key, value]),
};
const both = (codec) => ({ mapOutputKey: codec, mapOutputValue: codec });
const bracketed = {
  ...writables.textBytes,
  write: (value, out) => writables.textBytes.write(Uint8Array.of(0x5b, ...value), out),
  print: (value, out) => out.writeBytes(Uint8Array.of(...value, 0x5d)),
};
const reversedValues = {
  ...keyValueBytesInput,
  async *read(input) {
    for await (const batch of keyValueBytesInput.read(input))
      yield {
        ...batch,
        value: (i) =>
          batch
            .value(i)
            .filter((byte) => byte < 0x80)
            .reverse(),
      };
  },
};

const field = fc.string({ unit: fc.constantFrom('a', 'é', '\t', 'long'.repeat(40)), maxLength: 3 });
const files = fc.array(field, { minLength: 40, maxLength: 80 }).map((lines) => lines.join('\n'));

test.each(
  Object.entries({
    'Text as bytes': { input: keyValueBytesInput, codecs: both(writables.textBytes) },
    'Text as strings': { input: keyValueTextInput, codecs: both(writables.text) },
    BytesWritable: { input: keyValueBytesInput, codecs: both(writables.bytes) },
    'no codecs': { input: keyValueBytesInput },
    'numbers for keys': {},
    'a codec spread from ours': { input: keyValueBytesInput, codecs: both(bracketed) },
    'a format spread from ours': { input: reversedValues },
    'keys in groups': { input: keyValueBytesInput, group: () => 0 },
    'other codecs for output': {
      input: keyValueBytesInput,
      codecs: { outputValue: writables.bytes },
    },
  }),
)('with %s, no map and no reduce give what functions that change nothing give', (_name, job) =>
  withCluster({ conf: { 'io.sort.mb': '0.002' } }, async ({ cluster, put, read }) => {
    await put('/in', fc.sample(files, 1)[0]);
    const { mapOutputKey: outputKey, mapOutputValue: outputValue } = job.codecs ?? {};
    const spelledOut = { ...job, ...identities, codecs: { outputKey, outputValue, ...job.codecs } };
    const counted = async (job, output) =>
      counterTable((await cluster.runJob({ job, input: '/in', output, reducers: 2 })).counters)[
        'Map-Reduce Framework'
      ];
    const counters = await counted(job, '/bare');
    expect(counters).toHaveProperty('REDUCE_OUTPUT_RECORDS');
    expect(counters).toEqual(await counted(spelledOut, '/spelled-out'));
    expect(await read('/bare')).toEqual(await read('/spelled-out'));
  }),
);

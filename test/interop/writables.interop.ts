import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runByCommand } from './howdah.js';
import { awkwardText, sample } from './inputs.js';
import { hadoopOutcomes } from './reference.js';

/** Whole numbers of up to `bits` bits: any, and those on each side of every change of length. */
function integers(bits) {
  const limit = 1n << BigInt(bits - 1);
  const powers = Array.from({ length: bits }, (_, power) => 1n << BigInt(power));
  const borders = [...powers, 112n].flatMap((border) => [
    border - 1n,
    border,
    -border,
    -border - 1n,
  ]);
  const any = sample(fc.bigInt({ min: -limit, max: limit - 1n }), 300);
  return [...borders, ...any].filter((value) => value >= -limit && value < limit);
}

/**
 * Before version 19, Java printed a needless digit for some very large numbers and some exact powers
 * of two. These are numbers that all versions print alike.
 */
function fractions(...extremes) {
  const special = ['NaN', 'Infinity', '-Infinity', '0', '-0', '1', '100', '0.1', '0.001', '9e-4'];
  const any = fc.tuple(fc.integer(), fc.integer({ min: -30, max: -3 }));
  const decimals = sample(any, 300).map(([digits, exponent]) => `${digits}e${exponent}`);
  return [...special, '9999999', '1e7', '1.5e7', ...extremes, ...decimals];
}

const hex = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('hex'));

const KEYS = {
  int: integers(32),
  long: integers(64),
  vint: integers(32),
  vlong: integers(64),
  float: fractions('1.4e-45', '3.4028235e38', '1e39'),
  double: fractions('4.9e-324', '1.7976931348623157e308', '0.30000000000000004', '1e21'),
  boolean: [true, false, true],
  bytes: ['', '00', '0000', '7f', '80', 'ff', 'ab'.repeat(300), ...sample(hex, 300)],
  // Lengths on each side of those at which Text's length takes another byte.
  text: [...[0, 127, 128, 255, 256].map((n) => 'b'.repeat(n)), ...sample(awkwardText(80), 300)],
};

const cases = Object.entries(KEYS).map(([type, keys]) => ({
  type,
  job: 'writables',
  // Every key comes from two maps, so that the reduce has to merge and group them.
  files: { 'forward.txt': keys.join('\n'), 'backward.txt': keys.toReversed().join('\n') },
  reducers: 3,
  conf: { 'peer.writable': type },
}));
const expected = hadoopOutcomes(cases);

test.each(cases)(
  '$type keys are partitioned, sorted and printed as by Hadoop',
  async (testCase) => {
    const { type, files } = testCase;
    const helper = fileURLToPath(new URL('jobs/writables.js', import.meta.url));
    const source = `import { jobFor } from ${JSON.stringify(helper)}; export default jobFor('${type}');`;
    // The underscore keeps the job's file from being read as input.
    const { files: written, counters } = await runByCommand({
      job: 'in/_job.js',
      files: { ...files, '_job.js': source },
      reducers: testCase.reducers,
    });
    expect({ files: written, counters }).toEqual(expected.get(testCase));
  },
);

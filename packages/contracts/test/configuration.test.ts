import { readSettings, settingTypes } from '@howdah/contracts';
import { describe, expect, test } from 'vitest';

const { integer, number, size, boolean, text, oneOf } = settingTypes;
const read = (type, value) =>
  readSettings(
    { it: { keys: ['a.key'], type, default: undefined, description: '' } },
    { 'a.key': value },
  ).it;

describe('a setting', () => {
  const table = {
    blockBytes: {
      keys: ['dfs.block.size', 'dfs.blocksize'],
      type: size(0),
      default: 64,
      description: '',
    },
  } as const;

  test('has its default until it is given, under either spelling', () => {
    expect(readSettings(table, { other: '1' })).toEqual({ blockBytes: 64 });
    expect(readSettings(table, { 'dfs.block.size': '0' })).toEqual({ blockBytes: 0 });
    expect(readSettings(table, { 'dfs.blocksize': ' 2k\r\n' })).toEqual({ blockBytes: 2048 });
  });

  test('may be given under both spellings only if they agree', () => {
    const both = (later) =>
      readSettings(table, { 'dfs.block.size': '1024', 'dfs.blocksize': later });
    expect(both('1k')).toEqual({ blockBytes: 1024 });
    expect(() => both('2k')).toThrow('dfs.block.size and dfs.blocksize are one setting');
  });

  test('with a bad value names the key, the value and what would do', () => {
    expect(() => read(integer(1, 9), 'ten')).toThrow(
      expect.objectContaining({
        code: 'INVALID_ARGUMENT',
        message: 'a.key must be a whole number from 1 to 9, not "ten".',
      }),
    );
  });
});

test.each([
  [
    'integer',
    integer(-1, 10),
    { '-1': -1, '10': 10, '007': 7 },
    ['-2', '11', '1.5', '1e1', '0x1', ''],
  ],
  ['unbounded integer', integer(0), { '9007199254740991': 2 ** 53 - 1 }, ['9007199254740993']],
  ['number', number(0, 1), { '0': 0, '0.8': 0.8, '1e-2': 0.01 }, ['1.1', 'NaN', '0,8', '', ' ']],
  [
    'size',
    size(1),
    { '5': 5, '64k': 65_536, '128M': 2 ** 27, '2g': 2 ** 31, '1t': 2 ** 40 },
    ['0', '1.5m', '64kb', 'k', '-1', ''],
  ],
  ['boolean', boolean, { true: true, FALSE: false }, ['yes', '1', '']],
  ['text', text, { '': '', ' a b ': 'a b' }, []],
  ['oneOf', oneOf(['fifo', 'fair']), { fair: 'fair' }, ['FAIR', 'fai', '']],
])('the type %s takes its values and no others', (_, type, good, bad) => {
  for (const [given, value] of Object.entries(good)) expect(read(type, given)).toBe(value);
  for (const given of bad) expect(() => read(type, given), given).toThrow(/a\.key must be/);
});

import { settingTypes, type SettingType } from '@howdah/contracts';

/** A type that also takes Hadoop's -1, for "not set". */
export function orMinusOne(type: SettingType<number>): SettingType<number> {
  return {
    expected: `${type.expected}, or -1`,
    parse: (digits) => (Number(digits) === -1 ? -1 : type.parse(digits)),
  };
}

/** A weight or a factor. */
export const aboveZero: SettingType<number> = {
  ...settingTypes.number(Number.MIN_VALUE),
  expected: 'a number above 0',
};

import { CHECKERS, RECOVERY_PATHS } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { clausesOn, pages, systemPages } from './clauses.js';

/** The clauses that promise a rule, an order or a refusal, and no step that recovers from a failure. */
const WITHOUT_RECOVERY = {
  HDFS: [2, 5, 7, 8, 9, 12, 16, 17, 22, 25, 28, 31, 32],
  MR: [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 26, 28, 31],
};
/** These two promise that all the paths hold together. */
const SUMS = ['HDFS-6', 'MR-27'];

const idsOn = (some) => clausesOn(...Object.values(some)).map(({ id }) => id);

test("the campaign's recovery paths are the spec's, in its order", () => {
  const without = Object.entries(WITHOUT_RECOVERY).flatMap(([page, numbers]) =>
    numbers.map((number) => `${page}-${number}`),
  );
  const promising = idsOn(systemPages).filter((id) => ![...without, ...SUMS].includes(id));
  expect([...new Set(RECOVERY_PATHS.map(({ clause }) => clause))]).toEqual(promising);
});

test('each checker names clauses that exist', () => {
  expect(idsOn(pages)).toEqual(
    expect.arrayContaining([...Object.values(CHECKERS).flat(), ...SUMS]),
  );
});

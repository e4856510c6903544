/* The steps of a sequence, and how random ones are drawn. */
import fc from 'fast-check';
import { KIB, payload, sizes } from '../../payloads.js';
import type { Kill } from '../kills/killable-storage.js';

/** The files that steps work on. With so few, each name is used again and again. */
export const NAMES = ['a', 'b', 'a.meta', 'a_meta'];

/** What an append holds, if not bytes that look random and are new each time. */
export type Fill = 'zeros' | 'zeros first' | 'the same each time';

/**
 * A step that works on one file. `append` opens a writer if the file has none, and leaves it open.
 * The steps that are not allowed while a file has a writer close it first. A step that cannot
 * succeed, such as a rename of a missing file, expects its error.
 */
export type FileStep = { readonly name: string } & (
  | { do: 'append'; sizeBytes: number; fill?: Fill; times?: number }
  | { do: 'create' | 'sync' | 'close' | 'delete' }
  | { do: 'truncate'; toPercent: number }
  | { do: 'rename'; to: string }
  | { do: 'read'; fromPercent: number; length: number }
);

/** Any step. One that the adapter has no capability for does nothing. */
export type Step =
  | FileStep
  /** Gives a file other bytes of the same size, and reads it only before and after. */
  | { do: 'rewrite'; name: string; by: 'truncate' | 'delete' | 'rename' }
  /** Makes a file as large as a quarter of the storage, or 17 MiB if that is less, and closes it. */
  | { do: 'enlarge'; name: string }
  /** For all files at the same time: appends to each, and then does one more thing to it. */
  | { do: 'together'; sizeBytes: number; andThen: 'sync' | 'close' | 'delete' | 'rename' }
  /** Takes steps at the same time. No two of them change the same file. */
  | { do: 'overlap'; steps: FileStep[] }
  /** `check` compares everything. It is a step of its own, since reading can hide a mistake. */
  | { do: 'check' | 'reopen' | 'crash' }
  /** Plans a kill, which comes during later steps. */
  | ({ do: 'kill' } & Kill);

/** Random steps, whose appends have the given sizes. They include `reopen` and `crash` on request. */
export function randomSteps(
  { restarts = false, sizeBytes = fc.oneof(fc.nat(100), sizes(70 * KIB)) } = {},
  ...others: fc.WeightedArbitrary<Step>[]
): fc.Arbitrary<Step> {
  const { constantFrom: oneOf } = fc;
  const name = oneOf(...NAMES);
  const percent = fc.oneof(fc.nat(99), oneOf(0, 100, 101));
  const fill = fc.option(oneOf<Fill[]>('zeros', 'zeros first', 'the same each time'), {
    freq: 2,
    nil: undefined,
  });
  const weighted = (
    weight: number,
    fields: Record<string, fc.Arbitrary<unknown>>,
  ): fc.WeightedArbitrary<Step> => ({
    weight,
    arbitrary: fc.record(fields, { noNullPrototype: true }) as fc.Arbitrary<Step>,
  });
  return fc.oneof(
    weighted(12, { do: oneOf('append'), name, sizeBytes, fill }),
    weighted(8, { do: oneOf('sync', 'sync', 'close', 'create', 'delete'), name }),
    weighted(3, { do: oneOf('truncate'), name, toPercent: percent }),
    weighted(3, { do: oneOf('rename'), name, to: name }),
    weighted(3, { do: oneOf('read'), name, fromPercent: percent, length: sizes(8 * KIB) }),
    weighted(2, { do: oneOf('rewrite'), name, by: oneOf('truncate', 'delete', 'rename') }),
    weighted(1, {
      do: oneOf('together'),
      sizeBytes: sizes(KIB),
      andThen: oneOf('sync', 'close', 'delete', 'rename'),
    }),
    weighted(4, { do: oneOf('check') }),
    weighted(restarts ? 3 : 0, { do: oneOf('reopen', 'crash') }),
    ...others,
  );
}

/** The bytes of an append. `salt` is different for each. */
export function bytesOf(sizeBytes: number, fill: Fill | undefined, salt: number): Uint8Array {
  if (fill === 'zeros') return new Uint8Array(sizeBytes);
  const bytes = payload(sizeBytes, fill === 'the same each time' ? 0 : salt);
  return fill === 'zeros first' ? bytes.fill(0, 0, sizeBytes * 0.4) : bytes;
}

/** Repeats some steps. */
export function rounds(count: number, ...steps: Step[]): Step[] {
  return Array.from({ length: count }, () => steps).flat();
}

/** Steps that overlap each kind of step on one file with each kind on another. */
export function everyPair(): Step[] {
  const stepsOn = (name: string): FileStep[] => [
    { do: 'append', name, sizeBytes: 5000 },
    { do: 'sync', name },
    { do: 'read', name, fromPercent: 10, length: 5000 },
    { do: 'truncate', name, toPercent: 50 },
    { do: 'rename', name, to: `${name}.old` },
    { do: 'delete', name },
    { do: 'create', name },
  ];
  const prepare = ({ do: kind, name }: FileStep): FileStep[] => {
    if (kind === 'create') return [{ do: 'delete', name }];
    const append: FileStep = { do: 'append', name, sizeBytes: 100 };
    // A step that first had to close the writer would start late.
    const needsClose = ['truncate', 'rename', 'delete'].includes(kind);
    return needsClose ? [append, { do: 'close', name }] : [append];
  };
  return stepsOn('a').flatMap((first): Step[] => [
    ...stepsOn('b').flatMap((second): Step[] => [
      ...[first, second].flatMap(prepare),
      { do: 'overlap', steps: [first, second] },
      { do: 'check' },
    ]),
    { do: 'crash' },
    { do: 'reopen' },
  ]);
}

/**
 * Steps that write `3 * count` MiB and discard it, while other files are in use. A storage that
 * compacts its data does so now.
 */
export function churn(count: number): Step[] {
  const large: Step = { do: 'append', name: 'large', sizeBytes: 1024 * KIB };
  const small: FileStep = { do: 'append', name: 'a', sizeBytes: 10 };
  const read: FileStep = { do: 'read', name: 'a.meta', fromPercent: 0, length: 7500 };
  const discard = (step: FileStep): Step[] => [
    large,
    { do: 'close', name: 'large' },
    { do: 'overlap', steps: [read, step, read, small] },
  ];
  return [
    { do: 'create', name: 'empty' },
    { do: 'close', name: 'empty' },
    { do: 'append', name: 'b', sizeBytes: 5000, times: 3 },
    { do: 'truncate', name: 'b', toPercent: 50 },
    { do: 'rename', name: 'b', to: 'a.meta' },
    { do: 'append', name: 'large', sizeBytes: 1, times: 1100 },
    ...rounds(
      count,
      ...discard({ do: 'delete', name: 'large' }),
      ...discard({ do: 'truncate', name: 'large', toPercent: 0 }),
      ...discard({ do: 'rename', name: 'large', to: 'b' }),
      { do: 'sync', name: 'a' },
      { do: 'check' },
    ),
  ];
}

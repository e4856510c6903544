import type { Random } from '@howdah/contracts';

/** Repeatable randomness: the same seed gives the same numbers, on any machine. */
export interface SeededRandom extends Random {
  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number;
  /** A number from `min` up to `max`. */
  between(min: number, max: number): number;
  /** One of `choices`, which must not be empty. */
  pick<T>(choices: readonly T[]): T;
  /** The same items in a new order. */
  shuffle<T>(items: readonly T[]): T[];
  /**
   * An independent generator, which depends only on this one's seed and on `name`. So drawing one
   * more number in one part of a simulation does not change what happens in the others.
   */
  fork(name: string): SeededRandom;
}

/** Makes the random generator for `seed`. It is predictable, so never use it for a real secret. */
export function seededRandom(seed: number | string): SeededRandom {
  return randomAt([String(seed)]);
}

function randomAt(path: readonly string[]): SeededRandom {
  const nextWord = sfc32(JSON.stringify(path));
  // All 53 bits, since ids such as a block's are made from one draw.
  const next = (): number => ((nextWord() >>> 11) * 2 ** 32 + nextWord()) / 2 ** 53;
  const below = (bound: number): number => Math.floor(next() * bound);
  return {
    next,
    below,
    between: (min, max) => min + next() * (max - min),
    pick: (choices) => choices[below(choices.length)]!,
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
    bytes(length) {
      const bytes = new Uint8Array(length);
      for (let i = 0; i < length; i++) bytes[i] = nextWord();
      return bytes;
    },
    fork: (name) => randomAt([...path, name]),
  };
}

/** Chris Doty-Humphrey's Small Fast Chaotic generator of 32-bit words, seeded with `key`. */
function sfc32(key: string): () => number {
  let [a, b, c, counter] = [0, 0, 0, 1];
  const nextWord = (): number => {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  };
  // The padding adds rounds, so that keys that differ only at the end still give unrelated numbers.
  for (const character of key + ' '.repeat(16)) {
    a ^= Math.imul(character.codePointAt(0)!, 0x9e3779b1);
    nextWord();
  }
  return nextWord;
}

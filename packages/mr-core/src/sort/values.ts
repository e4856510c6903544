import { HowdahError } from '@howdah/contracts';

/** Where values come from. */
interface Source {
  /** The number of the current key. */
  readonly keyCount: number;
  /** Whether it has a value left. */
  readonly hasValue: boolean;
  /** Takes that value. */
  nextValue(): unknown;
}

/**
 * One key's values, as a job's code gets them. It refuses the two mistakes that Hadoop answers with
 * too few values, or another key's.
 */
export class Values implements Iterable<unknown>, Iterator<unknown> {
  // With #, since setting an ordinary field would take the slow way through the proxy below.
  readonly #source: Source;
  readonly #keyNumber: number;
  #isTaken = false;

  constructor(source: Source, keyNumber: number) {
    this.#source = source;
    this.#keyNumber = keyNumber;
  }

  /** Starts the one loop. */
  [Symbol.iterator](): Iterator<unknown> {
    if (this.#isTaken) throw misuse("A key's values can be looped over only once.");
    this.#isTaken = true;
    return this;
  }

  /** The next value. */
  next(): IteratorResult<unknown> {
    const source = this.#source;
    if (source.keyCount !== this.#keyNumber)
      throw misuse("A key's values are gone once the next key has come.");
    const done = !source.hasValue;
    // Made in one place only, the result can be optimised away.
    return { done, value: done ? undefined : source.nextValue() } as IteratorResult<unknown>;
  }

  /** A loop that ends early asks for this. It has nothing to tidy up. */
  get return(): undefined {
    return undefined;
  }
}

// Taken for an array, the values would give undefined, NaN or an empty loop, and no error. So
// whatever the class lacks is looked up here.
const notAnArray: ProxyHandler<object> = {
  get(target, name) {
    if (name === Symbol.toPrimitive || name === 'toJSON')
      throw misuse("A key's values are not one number or string. Loop over them with for...of.");
    if (typeof name === 'symbol' || name === 'then' || name in target)
      return Reflect.get(target, name) as unknown;
    const member = /^\d/.test(name) ? `[${name}]` : name;
    throw misuse(`A key's values are not an array, and have no ${member}.`);
  },
  ownKeys() {
    throw misuse("A key's values are looped over with for...of, not for...in.");
  },
};
Object.setPrototypeOf(Values.prototype, new Proxy({}, notAnArray));

function misuse(problem: string): HowdahError {
  return new HowdahError('BAD_RECORD', `${problem} For an array, copy them first: [...values].`);
}

import { HowdahError } from '@howdah/contracts';

/** The part of `KeyGroups` that {@link Values} reads. */
interface Source {
  /** The number of the current key. */
  readonly keyCount: number;
  /** Whether it has a value left. */
  readonly hasValue: boolean;
  /** Takes that value. */
  nextValue(): unknown;
}

/**
 * One key's values, as a job's code gets them. A second loop over them, or a loop after the next
 * key has come, is an error. Hadoop would give too few values, or those of another key.
 */
export class Values implements Iterable<unknown>, Iterator<unknown> {
  // Private with #, because setting an ordinary field would go through the proxy below.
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

  next(): IteratorResult<unknown> {
    const source = this.#source;
    if (source.keyCount !== this.#keyNumber)
      throw misuse("A key's values are gone once the next key has come.");
    const done = !source.hasValue;
    // With a single object literal, the compiler can avoid allocating the result.
    return { done, value: done ? undefined : source.nextValue() } as IteratorResult<unknown>;
  }

  /** A loop that ends early asks for this. There is nothing to clean up. */
  get return(): undefined {
    return undefined;
  }
}

// Code that uses the values as an array would get undefined, NaN or an empty loop, and no error. So
// a property that the class lacks is looked up here, and throws.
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

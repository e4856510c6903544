import type { ResultNames } from './clause.js';
import { show } from './expect.js';

const MAX_ARGUMENT_LENGTH = 40;
const MAX_NAMED_CALLS = 3;

interface Call {
  readonly method: string;
  readonly args: readonly unknown[];
}

/** The call that threw each error, or rejected with it. */
const sources = new WeakMap<object, Call>();

/** The calls that one trial makes on an adapter, so that a failure can name them. */
export class CallLog {
  /** Names what the trial is doing, for when no call is waiting. */
  describeStep?: () => string;

  private readonly waiting = new Set<Call>();

  /** @param onCall - Called with the name of each method, before it runs. */
  constructor(private readonly onCall?: (method: string) => void) {}

  /** An object that passes everything on to `object`, and logs the calls of its methods. */
  watch<T extends object>(name: string, object: T, results: ResultNames = {}): T {
    // A clause says what is wrong with anything else.
    if (typeof object !== 'object' || object === null) return object;
    // The target is empty, since a proxy may not replace the members of a frozen one.
    return new Proxy({} as T, {
      has: (_, key) => key in object,
      get: (_, key) => {
        const member: unknown = Reflect.get(object, key);
        if (typeof member !== 'function') return member;
        const resultName = Object.hasOwn(results, key) ? results[key as string] : undefined;
        const watchResult = (result: unknown): unknown =>
          resultName ? this.watch(resultName, result as object, results) : result;
        return (...args: unknown[]) => {
          const call = { method: `${name}.${String(key)}`, args };
          return this.log(call, () => Reflect.apply(member, object, args), watchResult);
        };
      },
    });
  }

  /** The latest calls that have not settled, in words, such as "`storage.list()`". */
  describeWaiting(): string | undefined {
    const distinct = new Set([...this.waiting].slice(-100).reverse().map(describe));
    return [...distinct].slice(0, MAX_NAMED_CALLS).join(' and ') || this.describeStep?.();
  }

  private log(call: Call, make: () => unknown, watchResult: (result: unknown) => unknown): unknown {
    const fail = (error: unknown): never => {
      if (error instanceof Object) sources.set(error, call);
      throw error;
    };
    this.onCall?.(call.method);
    try {
      const result = make();
      if (!(result instanceof Promise)) return watchResult(result);
      this.waiting.add(call);
      return result.finally(() => this.waiting.delete(call)).then(watchResult, fail);
    } catch (error) {
      return fail(error);
    }
  }
}

/** The watched call that an error came from, in words. */
export function describeSource(error: unknown): string | undefined {
  const call = error instanceof Object ? sources.get(error) : undefined;
  return call && describe(call);
}

function describe({ method, args }: Call): string {
  const given = args.slice(0, args.findLastIndex((argument) => argument !== undefined) + 1);
  return `\`${method}(${given.map(describeArgument).join(', ')})\``;
}

function describeArgument(argument: unknown): string {
  if (argument instanceof Uint8Array) return `${argument.length} bytes`;
  const text = typeof argument === 'function' ? '…' : show(argument);
  return text.length > MAX_ARGUMENT_LENGTH ? '…' : text;
}

/** Called with the path of each property that is read or written, such as `view.jobs.0.user`. */
export interface Spy {
  onRead?(path: () => string): void;
  onWrite?(path: string): void;
}

/** A proxy that reports to `spy` every use of `target`, and of the objects and lists inside it. */
export function spyOn<T extends object>(target: T, path: string, spy: Spy): T {
  // The same member must be the same object each time, since a scheduler may use it as a key.
  let members: Map<unknown, unknown> | undefined;
  const pathOf = (key: string | symbol): string => `${path}.${String(key)}`;
  return new Proxy(target, {
    get(_, key) {
      spy.onRead?.(() => pathOf(key));
      const value: unknown = Reflect.get(target, key);
      if (typeof value === 'function' && Object.hasOwn(target, key)) {
        return (type: unknown) => spyOnList(value(type), `${pathOf(key)}()`, spy);
      }
      if (typeof value !== 'object' || value === null) return value;
      members ??= new Map();
      if (!members.has(value)) members.set(value, spyOn(value, pathOf(key), spy));
      return members.get(value);
    },
    defineProperty(_, key, descriptor) {
      spy.onWrite?.(pathOf(key));
      return Reflect.defineProperty(target, key, descriptor);
    },
    deleteProperty(_, key) {
      spy.onWrite?.(pathOf(key));
      return Reflect.deleteProperty(target, key);
    },
  });
}

function* spyOnList(list: Iterable<object>, path: string, spy: Spy): Generator<unknown> {
  spy.onRead?.(() => path);
  for (const item of list) {
    yield spyOn(item, `${path}[…]`, spy);
    spy.onRead?.(() => path);
  }
}

import { createRequire } from 'node:module';
import os from 'node:os';

/** A property of an object that all code in a process shares. With no descriptor, it is absent. */
export interface Property {
  readonly object: object;
  readonly key: PropertyKey;
  readonly descriptor: PropertyDescriptor | undefined;
}

const { getOwnPropertyDescriptor, ownKeys } = Reflect;

/** The objects that all code in a process shares, as they were when this was made. */
export class SharedObjects {
  /** The properties that each had. */
  readonly saved = new Map<object, Map<PropertyKey, PropertyDescriptor>>();

  constructor() {
    for (const object of sharedObjects()) {
      const entries = ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)!]);
      this.saved.set(object, new Map(entries as [PropertyKey, PropertyDescriptor][]));
    }
  }

  /** Each property that has been added, changed or removed since then, as it is now. */
  changes(): Property[] {
    const changes: Property[] = [];
    for (const [object, saved] of this.saved) {
      let remaining = 0;
      for (const key of ownKeys(object)) {
        const before = saved.get(key);
        if (before) remaining++;
        const descriptor = getOwnPropertyDescriptor(object, key);
        if (!isSame(before, descriptor) && !belongsToNode(object, key, before !== undefined))
          changes.push({ object, key, descriptor });
      }
      if (remaining === saved.size) continue;
      for (const key of saved.keys())
        if (!Object.hasOwn(object, key)) changes.push({ object, key, descriptor: undefined });
    }
    return changes;
  }
}

/** `globalThis`, the built-in objects with their prototypes, `process`, and what `require` has loaded. */
function sharedObjects(): Set<object> {
  const found = new Set<object>();
  function add(value: unknown): void {
    if (Object(value) !== value || found.has(value as object)) return;
    found.add(value as object);
    add(Object.getPrototypeOf(value));
    if (typeof value === 'function') add(value.prototype);
  }
  // A getter is not called, since it would load a part of Node that few jobs use.
  for (const key of Object.getOwnPropertyNames(globalThis))
    add(getOwnPropertyDescriptor(globalThis, key)!.value);
  const { cache } = createRequire(import.meta.url);
  [process, process.env, Buffer, performance, os, cache, [].values()].forEach(add);
  return found;
}

function isSame(a: PropertyDescriptor | undefined, b: PropertyDescriptor | undefined): boolean {
  return a !== undefined && b !== undefined && Object.is(a.value, b.value) && a.get === b.get;
}

/** Whether Node keeps its own state there, which must stay as it is. */
function belongsToNode(object: object, key: PropertyKey, wasThere: boolean): boolean {
  // A native addon can be loaded only once.
  if (typeof key !== 'symbol')
    return wasThere ? object === process && /^_/.test(`${key}`) : /[/].*\.node$/.test(`${key}`);
  const name = Symbol.keyFor(key);
  // A symbol that is neither registered nor well known is one that no other attempt can name.
  return name === undefined
    ? !key.description?.startsWith('Symbol.')
    : /^(nodejs|undici)\./.test(name);
}

/*
 * Makes the JavaScript realm as good as new for each attempt, by undoing what a job did to it.
 *
 * A new process or thread for each of several hundred attempts would take too long. A `vm` context has
 * its own `Array`, `Error` and `Uint8Array`, so `instanceof` would fail on what the job gets from
 * Node and from the framework.
 */
import { createRequire } from 'node:module';
import os from 'node:os';

/** A property of an object that all code in a process shares. With no descriptor, it is absent. */
export interface Property {
  readonly object: object;
  readonly key: PropertyKey;
  readonly descriptor: PropertyDescriptor | undefined;
}

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;

/** `object[key]` with another value. */
export function property(object: object, key: PropertyKey, value: unknown): Property {
  const enumerable = getOwnPropertyDescriptor(object, key)?.enumerable ?? true;
  return { object, key, descriptor: { value, enumerable, writable: true, configurable: true } };
}

/** Gives the shared objects these properties. */
export function apply(properties: readonly Property[]): void {
  for (const { object, key, descriptor } of properties) {
    if (descriptor) defineProperty(object, key, descriptor);
    else deleteProperty(object, key);
  }
}

/** The shared objects, as they were when this was made. */
export class Realm {
  private readonly saved = new Map<object, Map<PropertyKey, PropertyDescriptor>>();

  constructor() {
    for (const object of sharedObjects()) {
      const entries = ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)!]);
      this.saved.set(object, new Map(entries as [PropertyKey, PropertyDescriptor][]));
    }
  }

  /** Undoes every change since then. It returns the changes, which {@link apply} makes again. */
  reset(): Property[] {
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
    apply(
      changes.map(({ object, key }) => ({
        object,
        key,
        descriptor: this.saved.get(object)!.get(key),
      })),
    );
    return changes;
  }

  /** By default `defineProperty` makes a property that cannot be removed. These versions do not. */
  undoableDefinitions(): Property[] {
    const undoable = (object: object, key: PropertyKey, given: PropertyDescriptor): typeof given =>
      this.saved.has(object) && getOwnPropertyDescriptor(object, key)?.configurable !== false
        ? { ...given, configurable: true }
        : given;
    const { defineProperty: defineOne, defineProperties: defineAll } = Object;
    type Define = (object: object, key: PropertyKey, given: PropertyDescriptor) => unknown;
    const wrap =
      (define: Define): Define =>
      (object, key, given) =>
        define(object, key, undoable(object, key, given));
    return [
      property(Reflect, 'defineProperty', wrap(defineProperty)),
      property(Object, 'defineProperty', wrap(defineOne)),
      property(Object, 'defineProperties', (object: object, all: PropertyDescriptorMap) => {
        if (!this.saved.has(object)) return defineAll(object, all);
        for (const key of ownKeys(all)) wrap(defineOne)(object, key, all[key]!);
        return object;
      }),
    ];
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

/*
 * Makes the JavaScript realm as good as new for each attempt, by undoing what a job did to it.
 *
 * A new process or thread for each of several hundred attempts would take too long. A `vm` context has
 * its own `Array`, `Error` and `Uint8Array`, so `instanceof` would fail on what the job gets from
 * Node and from the framework.
 */
import { SharedObjects, type Property } from '@howdah/loader';

export type { Property };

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

/** The shared objects, which it can put back as they were when this was made. */
export class Realm extends SharedObjects {
  /** Undoes every change since then. It returns the changes, which {@link apply} makes again. */
  reset(): Property[] {
    const changes = this.changes();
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

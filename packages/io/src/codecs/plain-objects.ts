/*
 * Plain objects, and the order of their properties. JavaScript lists names such as "2021" first and in
 * rising order, whatever order they were added in, which would move the columns of a table. So an object
 * that needs another order holds it under a symbol, which a copy such as `{ ...row }` also gets.
 */

const ORDER_PREFIX = 'howdah.order.';
const INTEGER = /^(0|[1-9]\d*)$/;

/** Whether `value` is an object of no class. Its prototype may be a replacement for `Object.prototype`. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.hasOwn(prototype as object, 'isPrototypeOf');
}

/**
 * As `Object.fromEntries`, but the result always lists its properties in the order of `entries`.
 * @param object - For a caller that has made the object already.
 */
export function objectInOrder<T>(
  entries: readonly (readonly [string, T])[],
  object: Record<string, T> = Object.fromEntries(entries),
): Record<string, T> {
  const integer = entries.find(([name]) => isInteger(name));
  if (!integer) return object;
  const order = entries.map(([name]) => name);
  if (Object.keys(object).every((name, i) => name === order[i])) return object;
  // Tables have symbols of their own, so that `{ ...left, ...right }` has the order of both.
  return listingInOrder(Object.assign(object, { [Symbol.for(ORDER_PREFIX + integer[0])]: order }));
}

/** Whether `object` holds an order, being from {@link objectInOrder} or a copy of one that is. */
export function holdsOrder(object: object): boolean {
  return heldOrder(object).length > 0;
}

/** A view of `object` in which `Object.keys`, `JSON.stringify` and the like follow the order it holds. */
export function listingInOrder<T extends object>(object: T): T {
  return new Proxy<T>(object, inHeldOrder);
}

/** As `Object.keys`, but in the order that `object` holds, if it holds one. */
export function propertyNames(object: object): string[] {
  const names = Object.keys(object);
  return names.length > 1 && isInteger(names[0]!) ? arrange(names, heldOrder(object)) : names;
}

const inHeldOrder: ProxyHandler<object> = {
  ownKeys: (object) => [
    ...arrange(Object.getOwnPropertyNames(object), heldOrder(object)),
    ...Object.getOwnPropertySymbols(object),
  ],
};

function heldOrder(object: object): string[] {
  return Object.getOwnPropertySymbols(object)
    .filter((symbol) => symbol.description?.startsWith(ORDER_PREFIX))
    .flatMap((symbol) => Reflect.get(object, symbol) as string[]);
}

/** Puts each integer among `names` back beside its neighbour in `order`. A new one goes last. */
function arrange(names: string[], order: readonly string[]): string[] {
  if (order.length === 0) return names;
  const unplaced = new Set(names);
  /** Each name that JavaScript leaves in its place, with the integers that stand beside it. */
  const groups = new Map<string, string[]>();
  let group: string[] = [];
  for (const name of order) {
    if (!unplaced.delete(name)) continue;
    if (!isInteger(name)) {
      if (groups.size > 0) group = [];
      groups.set(name, group);
    }
    group.push(name);
  }
  return [
    ...(groups.size === 0 ? group : []),
    ...names.flatMap((name) => (isInteger(name) ? [] : (groups.get(name) ?? name))),
    ...[...unplaced].filter(isInteger),
  ];
}

function isInteger(name: string): boolean {
  // Most names start with a letter, and are not worth a regular expression.
  return name.charCodeAt(0) <= 0x39 && INTEGER.test(name);
}

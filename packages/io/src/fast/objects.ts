/*
 * V8 gives each new sequence of property names a hidden class. That makes records quick, such as
 * `{ rank, links }`. But it takes microseconds for each object whose names are data, such as the
 * counts of words. So once there are many sequences, an object with a new one is made a hash table.
 */

const MAX_SHAPES = 1000;

/** A sequence of names that has been seen, and those that go on from it by one more name. */
type Shape = Map<string, Shape>;

const noNames: Shape = new Map();
let shapeCount = 0;

/** As `Object.fromEntries`, to which a test holds it. */
export function objectFromEntries<T>(
  entries: readonly (readonly [string, T])[],
): Record<string, T> {
  const object = hasUsualShape(entries) ? {} : emptyHashTable<T>();
  for (const entry of entries) {
    // Assigning to this one name would change the object's prototype.
    if (entry[0] === '__proto__') return Object.fromEntries(entries);
    object[entry[0]] = entry[1];
  }
  return object;
}

function hasUsualShape(entries: readonly (readonly [string, unknown])[]): boolean {
  let shape = noNames;
  for (const entry of entries) {
    let next = shape.get(entry[0]);
    if (!next) {
      if (shapeCount === MAX_SHAPES) return false;
      shape.set(entry[0], (next = new Map()));
      shapeCount++;
    }
    shape = next;
  }
  return true;
}

/** An object becomes a hash table when any property but its last is deleted. */
function emptyHashTable<T>(): Record<string, T> {
  const object: Record<string, unknown> = { first: 0, last: 0 };
  delete object['first'];
  delete object['last'];
  return object as Record<string, T>;
}

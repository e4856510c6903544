/*
 * JavaScript's values as bytes whose unsigned order is the order of the values, so that sorting
 * never decodes them. Each is a tag and a body. The body of a container is its items and then `End`:
 *
 *   array, Set   | item | item | ...
 *   object, Map  | name | item | name | item | ...
 *
 * Inside a container, a string ends with a zero byte, and a zero of its own is written 00 FF. On its
 * own, it simply fills the rest.
 *
 * A number has eight bytes. On its own, it leaves off its final zeros if there are four or more. So does
 * one that is an item of a Map, which is usually a count, and it then ends as a string does.
 */

/** The first byte of a value. Values of different types sort in this order. */
export const Tag = {
  End: 0,
  Null: 1,
  False: 2,
  True: 3,
  Number: 4,
  BigInt: 5,
  String: 6,
  Bytes: 7,
  Array: 8,
  Object: 9,
  Map: 10,
  Set: 11,
} as const;

/** Follows a zero that is part of a string, and not its end. */
export const ESCAPE = 0xff;

/** The full size of a number, without its tag. */
export const NUMBER_BYTES = 8;

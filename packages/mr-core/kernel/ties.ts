/* A stack of the ranges of items that wait for their next digit. */
import { allocate } from './bytes';

/** A range of items whose records have agreed so far. */
@unmanaged
export class Tie {
  start: usize;
  end: usize;
  /** Whether its digits come from the values, since the keys are equal. */
  isInValue: bool;
  /** Where its digits start in their key, or value. */
  offset: i32;

  /** Tie number `index` of the array at `ties`. */
  static at(ties: usize, index: i32): Tie {
    return changetype<Tie>(ties + index * offsetof<Tie>());
  }

  set(start: usize, end: usize, isInValue: bool, offset: i32): void {
    this.start = start;
    this.end = end;
    this.isInValue = isInValue;
    this.offset = offset;
  }
}

let stack: usize = 0;
/** How many ties wait. */
export let tieCount = 0;

/** Ties do not overlap and have at least two items, which bounds their number. */
export function startTies(maxItems: i32): void {
  stack = allocate((maxItems / 2 + 1) * offsetof<Tie>());
}

/** Adds a range of the items of `parent`. */
export function addTie(start: usize, end: usize, parent: Tie): void {
  Tie.at(stack, tieCount++).set(start, end, parent.isInValue, parent.offset);
}

/** Removes a tie, which is valid until the next one is added. */
export function takeTie(): Tie {
  return Tie.at(stack, --tieCount);
}

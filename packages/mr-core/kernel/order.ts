/* The kernel orders keys and values by their bytes, leaving out the length with which a `Text` starts. */
import { vintSize } from './bytes';

let keysAreText = false;
let valuesAreText = false;

/** Must be called before a sort or a merge. */
export function setOrder(textKeys: bool, textValues: bool): void {
  keysAreText = textKeys;
  valuesAreText = textValues;
}

/** Where the bytes that order a key begin. */
export function keyBody(keyStart: usize): usize {
  return keysAreText ? keyStart + vintSize(keyStart) : keyStart;
}

/** Where the bytes that order a value begin. */
export function valueBody(valueStart: usize): usize {
  return valuesAreText ? valueStart + vintSize(valueStart) : valueStart;
}

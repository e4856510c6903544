import { REFUSED, step } from './tree.js';

/** The answers that say "the rules forbid it". The model must agree. */
const REFUSALS = [
  'ALREADY_BEING_CREATED',
  'ALREADY_EXISTS',
  'DIRECTORY_NOT_EMPTY',
  'INVALID_ARGUMENT',
  'IS_A_DIRECTORY',
  'LEASE_EXPIRED',
  'NAME_QUOTA_EXCEEDED',
  'NOT_A_DIRECTORY',
  'NOT_FOUND',
  'PERMISSION_DENIED',
];

/** The answers that say "something is broken". Only the first leaves open whether it was done. */
export const OUTAGES = [
  'CONNECTION_LOST',
  'BLOCK_UNAVAILABLE',
  'CONNECTION_REFUSED',
  'NO_DATANODES',
  'NOT_READY',
  'PIPELINE_FAILED',
  'SAFE_MODE',
  'STORAGE_FULL',
];

/** Whether a call with this answer may have stopped short of its next step. */
function mayStop(tree, { answer }) {
  // The model does not predict these refusals, but demands that they change nothing.
  const hasSpaceQuota = Object.values(tree).some((entry) => entry.spaceQuotaBytes !== undefined);
  return OUTAGES.includes(answer) || (answer === 'SPACE_QUOTA_EXCEEDED' && hasSpaceQuota);
}

/** Whether a call with this answer may have taken its last step. */
function mayFinish({ operation: { kind }, answer }) {
  // A file was opened, and was taken away again before the call had to be repeated.
  if (answer === 'LEASE_EXPIRED') return kind === 'create' || kind === 'append';
  return answer === 'ok' || answer === 'CONNECTION_LOST';
}

/** Each way in which `call` can go on: the tree afterwards, and what is then left of the call. */
function* movesOf(tree, call) {
  const { operation, answer } = call;
  if (mayStop(tree, call)) {
    yield [tree, []];
    // A writer that fails gives its lease back, if it can.
    const abandon = { operation: { kind: 'abandon', lease: operation.lease }, answer: 'ok' };
    if ('text' in operation) yield [tree, [abandon]];
  }
  const next = JSON.parse(JSON.stringify(tree));
  try {
    const rest = step(next, operation);
    if (rest) yield [next, [{ operation: rest, answer }]];
    else if (mayFinish(call)) yield [next, []];
  } catch (error) {
    if (error !== REFUSED) throw error;
    if (REFUSALS.includes(answer)) yield [tree, []];
  }
}

/**
 * Every tree that `calls`, made at the same time, can have left. It tries their steps in every
 * order, and keeps the orders in which each call gets the answer that it really got.
 */
export function explain(trees, calls) {
  const seen = new Set();
  const results = [];
  function search(tree, waiting) {
    const key = JSON.stringify([Object.entries(tree).sort(), waiting]);
    if (seen.has(key)) return;
    seen.add(key);
    if (waiting.length === 0) results.push(tree);
    for (const [index, call] of waiting.entries()) {
      for (const [next, rest] of movesOf(tree, call)) {
        search(next, waiting.toSpliced(index, 1, ...rest));
      }
    }
  }
  for (const tree of trees) search(tree, calls);
  return results;
}

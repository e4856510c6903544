/* Merges the sources through a loser tree, which `src/sort/fast/loser-tree.ts` explains. */
import { allocate } from './bytes';
import { addRow, MAX_ROWS } from './rows';
import { sourceAt, startSources } from './sources';

let sourceCount = 0;
/** The address of the number of the source that lost each match. */
let losers: usize = 0;
let winner = 0;
/** The source whose window the last batch has emptied, or -1. The caller fills that, and calls {@link replay}. */
export let emptiedSource = -1;

/** Allocates all the memory of a merge. The caller fills each window, and calls {@link playAll}. */
export function startMerge(count: i32, windowBytes: i32): void {
  sourceCount = count;
  losers = allocate(4 * count);
  startSources(count, windowBytes);
}

/** Plays every match. */
export function playAll(): void {
  winner = winnerBelow(1);
}

/** Plays the matches of the last winner again, since it has moved on. */
export function replay(): void {
  let best = winner;
  for (let match = (sourceCount + best) >> 1; match > 0; match >>= 1) best = play(match, best);
  winner = best;
}

/** Makes the next batch of rows, and returns its size, which is 0 at the end. */
export function mergeRows(): i32 {
  let count = 0;
  emptiedSource = -1;
  while (count < MAX_ROWS && !sourceAt(winner).hasEnded) {
    const source = sourceAt(winner);
    count = addRow(count, source.keyStart, source.keyEnd, source.valueEnd, 1);
    if (!source.next()) {
      emptiedSource = winner;
      break;
    }
    replay();
  }
  return count;
}

function winnerBelow(match: i32): i32 {
  if (match >= sourceCount) return match - sourceCount;
  store<i32>(losers + 4 * match, winnerBelow(2 * match));
  return play(match, winnerBelow(2 * match + 1));
}

/** `challenger` plays the source stored at `match`. The loser stays, and the winner is returned. */
function play(match: i32, challenger: i32): i32 {
  const stored = load<i32>(losers + 4 * match);
  const storedWins = sourceAt(stored).precedes(sourceAt(challenger));
  store<i32>(losers + 4 * match, select(challenger, stored, storedWins));
  return select(stored, challenger, storedWins);
}

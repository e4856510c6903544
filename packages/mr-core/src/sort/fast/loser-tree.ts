import { byteOrder, compareBytes, type RawComparator } from '@howdah/io';
import {
  isDecoding,
  RecordCursor,
  type DecodingComparator,
  type RecordOrder,
  type SegmentCursor,
} from '../records.js';
import { decodedKey, type DecodedKey } from './decoded-key.js';
import { mayTie } from './ties.js';

/** Marks a segment that has ended. It loses every match. */
const ENDED = -1;

/**
 * Merges segments through a loser tree: a tournament tree in which each match stores its loser.
 * When the winner moves on to its next record, only the matches on its path to the root are
 * played again, at one comparison each, where a heap would need two.
 *
 * ```text
 *             1            Match `m` is between the winners of `2m` and `2m + 1`.
 *          2     3         With `n` segments, place `n + s` is segment `s` itself.
 *         4 5   6 7
 * ```
 *
 * A match also stores whether it was a tie. A segment that tied with the last winner is the next one,
 * and the matches above that one would end as they did before.
 */
export class LoserTree<Source extends RecordCursor> extends RecordCursor {
  private readonly losers: Int32Array;
  private readonly wasTie: Uint8Array;
  private readonly mayTie: boolean;
  /** The job's `sort` function, if it has one, and each segment's key for it. */
  private readonly sort?: DecodingComparator;
  private readonly keys: DecodedKey[] = [];
  private winner = ENDED;
  private hasStarted = false;

  constructor(
    private readonly sources: readonly Source[],
    private readonly order: RecordOrder,
  ) {
    super();
    this.mayTie = mayTie(order);
    this.sort = isDecoding(order.key) ? order.key : undefined;
    this.losers = new Int32Array(sources.length);
    this.wasTie = new Uint8Array(sources.length);
  }

  next(): boolean {
    if (this.winner !== ENDED) this.winner = this.replay(this.winner);
    else if (!this.hasStarted && this.sources.length > 0) this.winner = this.playAll(1);
    this.hasStarted = true;
    if (this.winner === ENDED) return false;
    const least = this.sources[this.winner]!;
    this.bytes = least.bytes;
    this.view = least.view;
    this.keyStart = least.keyStart;
    this.keyEnd = least.keyEnd;
    this.valueEnd = least.valueEnd;
    this.copies = least.copies;
    return true;
  }

  remainingBytes(this: LoserTree<SegmentCursor>): number {
    return this.sources.reduce((sum, source) => sum + source.remainingBytes(), 0);
  }

  /** Plays a match, after all those below it, and returns its winner. */
  private playAll(match: number): number {
    const { length } = this.sources;
    if (match >= length) return this.advance(match - length);
    this.losers[match] = this.playAll(2 * match);
    return this.play(match, this.playAll(2 * match + 1));
  }

  /** Moves the last winner on, and returns the new one. */
  private replay(source: number): number {
    let winner = this.advance(source);
    for (let match = (this.sources.length + source) >> 1; match > 0; match >>= 1) {
      if (this.wasTie[match]) return this.lose(match, winner);
      winner = this.play(match, winner);
    }
    return winner;
  }

  private advance(source: number): number {
    const cursor = this.sources[source]!;
    if (!cursor.next()) return ENDED;
    if (this.sort)
      this.keys[source] = decodedKey(this.sort, cursor.bytes, cursor.keyStart, cursor.keyEnd);
    return source;
  }

  /** `challenger` plays the segment stored at `match`. The loser stays, and the winner is returned. */
  private play(match: number, challenger: number): number {
    const stored = this.losers[match]!;
    if (stored === ENDED) return challenger;
    const sign = challenger === ENDED ? 1 : this.compare(challenger, stored);
    this.wasTie[match] = Number(sign === 0);
    return sign <= 0 ? challenger : this.lose(match, challenger);
  }

  /** `challenger` loses to the segment stored at `match`, which is returned. */
  private lose(match: number, challenger: number): number {
    const stored = this.losers[match]!;
    this.losers[match] = challenger;
    this.wasTie[match] = 0;
    return stored;
  }

  private compare(first: number, second: number): number {
    const { sources, sort, keys } = this;
    const a = sources[first]!;
    const b = sources[second]!;
    const { key, exactKey, value } = this.order;
    // Identical keys tie without a call of the job's function.
    const byKey = sort
      ? compareKeys(byteOrder, a, b) && sort.compareDecoded(keys[first]!(), keys[second]!())
      : compareKeys(key, a, b);
    return (
      byKey ||
      (exactKey && compareKeys(exactKey, a, b)) ||
      value.compare(a.bytes, a.keyEnd, a.valueEnd, b.bytes, b.keyEnd, b.valueEnd) ||
      (this.mayTie ? compareRecordBytes(a, b) : 0)
    );
  }
}

function compareKeys(order: RawComparator, a: RecordCursor, b: RecordCursor): number {
  return order.compare(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd);
}

function compareRecordBytes(a: RecordCursor, b: RecordCursor): number {
  return (
    compareKeys(byteOrder, a, b) ||
    compareBytes(a.bytes, a.keyEnd, a.valueEnd, b.bytes, b.keyEnd, b.valueEnd)
  );
}

import { required, type MapCompletion } from '@howdah/contracts';

/** A job's finished maps, in the order in which its reduces are told of them. */
export class MapCompletions {
  private readonly entries: MapCompletion[] = [];
  /** Where each map's latest entry is. */
  private readonly latest = new Map<number, number>();

  /** How many entries there are. It only grows. */
  get length(): number {
    return this.entries.length;
  }

  /** Adds a map that has succeeded or been given up. */
  add(completion: MapCompletion): void {
    this.latest.set(completion.map, this.entries.length);
    this.entries.push(completion);
  }

  /** Keeps reduces that have not yet been told of a map's latest output from copying it. */
  markObsolete(map: number): void {
    const index = required(this.latest.get(map), 'the entry of a map that has finished');
    const entry = required(this.entries[index], 'the entry of a map that has finished');
    this.entries[index] = { ...entry, isObsolete: true };
  }

  /** At most `count` entries, from number `from` on. */
  from(from: number, count: number): MapCompletion[] {
    return this.entries.slice(from, from + count);
  }
}

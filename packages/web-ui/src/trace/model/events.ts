import type { AttemptId, HowdahEvent, TaskType } from '@howdah/contracts';

/** The members of `HowdahEvent` that have one of the given types. */
export type EventOf<Type extends HowdahEvent['type']> = HowdahEvent & { readonly type: Type };

/** Whether an attempt is a map's or a reduce's. */
export function typeOfAttempt(attempt: AttemptId): TaskType {
  return attempt.includes('_r_') ? 'reduce' : 'map';
}

/** The rack of each host that the events place in one. */
export function findRacks(events: readonly HowdahEvent[]): Map<string, string> {
  const racks = new Map<string, string>();
  for (const event of events) {
    if ('rack' in event) racks.set(event.host, event.rack);
    if (event.type !== 'block.allocated') continue;
    for (const { host, rack } of event.targets) racks.set(host, rack);
  }
  return racks;
}

/** The value at `key`, which `make` supplies the first time. */
export function entry<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

/** `items` by their keys, in order. Those with no key are left out. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | undefined,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) entry(groups, key, () => []).push(item);
  }
  return groups;
}

const collator = new Intl.Collator('en', { numeric: true });

/** Orders things by rack and then by host, with `node2` before `node10`. */
export function byPlace(a: Place, b: Place): number {
  return collator.compare(a.rack, b.rack) || collator.compare(a.host, b.host);
}

/** A host and its rack. The rack is empty if the trace does not give it. */
export interface Place {
  readonly rack: string;
  readonly host: string;
}

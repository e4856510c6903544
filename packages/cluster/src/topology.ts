import { HowdahError, type NodeLocation } from '@howdah/contracts';

/** The most nodes that one cluster may have. */
const MAX_NODES = 1000;

/**
 * `node1`, `node2` and so on, assigned in turn to `/rack1`, `/rack2` and so on.
 * @throws `INVALID_ARGUMENT`
 */
export function topology(nodes = 3, racks: number = Math.min(2, nodes)): NodeLocation[] {
  if (![nodes, racks].every(Number.isInteger) || racks < 1 || racks > nodes || nodes > MAX_NODES) {
    const rule = `A cluster has 1 to ${MAX_NODES} nodes, and at least one on each rack`;
    throw new HowdahError('INVALID_ARGUMENT', `${rule}: not ${nodes} on ${racks}.`);
  }
  return Array.from({ length: nodes }, (_, i) => ({
    host: `node${i + 1}`,
    rack: `/rack${(i % racks) + 1}`,
  }));
}

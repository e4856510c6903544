import type { NodeLocation, Random } from '@howdah/contracts';

/** Hadoop's network distance: 0 on one node, 2 in one rack, 4 otherwise or from outside the cluster. */
export function distance(from: NodeLocation | undefined, to: NodeLocation): 0 | 2 | 4 {
  if (from?.host === to.host) return 0;
  return from?.rack === to.rack ? 2 : 4;
}

/** `nodes`, nearest first. Ties are broken at random, which spreads the load. */
export function nearestFirst<Node extends NodeLocation>(
  nodes: readonly Node[],
  from: NodeLocation | undefined,
  random: Random,
): Node[] {
  return nodes
    .map((node) => ({ node, rank: distance(from, node) + random.next() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ node }) => node);
}

/** How many racks `nodes` are in. */
export function countRacks(nodes: readonly NodeLocation[]): number {
  return new Set(nodes.map((node) => node.rack)).size;
}

import { required, type NodeLocation, type NodeChoice, type Random } from '@howdah/contracts';
import { countRacks, distance } from '../../common/topology.js';
import type { DataNodeInfo } from './datanode-info.js';

/** A node needs room for this many blocks, as in Hadoop. That also leaves room for an edit log on the same disk. */
const MIN_FREE_BLOCKS = 5;

/** A node, and why it was picked. */
export interface Choice<Node> {
  readonly node: Node;
  /** For the event, such as `the writer's own node`. */
  readonly reason: string;
}

/** What is to be placed. */
export interface Request<Node> {
  /** The nodes that can take a replica. */
  readonly candidates: readonly Node[];
  /** Where the block already is, or is going. */
  readonly existing: readonly Node[];
  /** How many more replicas are wanted. */
  readonly count: number;
  /** Where the bytes come from. */
  readonly writer?: NodeLocation;
}

/** Why a node was chosen or passed over, as an event gives it. */
export function describeChoice({ host, rack }: NodeLocation, reason: string): NodeChoice {
  return { host, rack, reason };
}

/** Why `node` cannot take a replica of `sizeBytes`, if it cannot. */
export function whyUnsuitable(node: DataNodeInfo, sizeBytes: number): string | undefined {
  if (!node.isAvailable) return node.whyUnavailable;
  if (!node.isInService) return `it is ${node.service}`;
  const { freeBytes } = node.space;
  if (freeBytes >= MIN_FREE_BLOCKS * sizeBytes) return undefined;
  return `it has ${freeBytes} bytes free, less than ${MIN_FREE_BLOCKS} blocks of ${sizeBytes}`;
}

type Rule = readonly [reason: string, fits: (node: NodeLocation) => boolean];

/** What to look for in the next node, the best first. */
function rulesFor(
  placed: readonly NodeLocation[],
  rackLimit: number,
  writer?: NodeLocation,
): Rule[] {
  const inRack = (rack: string): number => placed.filter((node) => node.rack === rack).length;
  const [first, second, third] = placed;
  if (!first) {
    return [
      ["the writer's own node", (node) => distance(writer, node) === 0],
      ["in the writer's rack", (node) => distance(writer, node) === 2],
      ['at random, as no node near the writer can take it', () => true],
    ];
  }
  const rules: Rule[] = [];
  if (countRacks(placed) === 1) {
    rules.push([
      'in another rack, to survive the loss of one rack',
      (node) => node.rack !== first.rack,
    ]);
  } else if (second && !third) {
    const reason = "in the second replica's rack, so that the bytes cross racks once";
    rules.push([reason, (node) => node.rack === second.rack]);
  }
  return [
    ...rules,
    [
      rules.length > 0 ? 'at random, as no preferred rack has a node left' : 'at random',
      (node) => inRack(node.rack) < rackLimit,
    ],
    ['at random, as every rack with a node left is at its limit', () => true],
  ];
}

/**
 * Hadoop's rack-aware placement: one replica by the writer, two in one other rack, the rest at
 * random. It chooses fewer nodes than `count` when there are no more.
 */
export function chooseTargets<Node extends NodeLocation>(
  { candidates, existing, count, writer }: Request<Node>,
  random: Random,
): Choice<Node>[] {
  const placed = [...existing];
  const racks = countRacks([...existing, ...candidates]);
  const rackLimit = Math.floor((existing.length + count - 1) / racks) + 2;
  const choices: Choice<Node>[] = [];
  let left = candidates.filter((node) => !existing.includes(node));
  while (choices.length < count && left.length > 0) {
    const rule = rulesFor(placed, rackLimit, writer).find(([, fits]) => left.some(fits));
    const [reason, fits] = required(rule, 'the last rule, which any node fits');
    const fitting = left.filter(fits);
    const node = required(fitting[Math.floor(random.next() * fitting.length)], 'a node that fits');
    choices.push({ node, reason });
    placed.push(node);
    left = left.filter((other) => other !== node);
  }
  return choices;
}

/** Orders a pipeline so that each hop goes to the nearest node that is left. */
export function asPipeline<Node extends NodeLocation>(
  choices: readonly Choice<Node>[],
  writer?: NodeLocation,
): Choice<Node>[] {
  const left = [...choices];
  const pipeline: Choice<Node>[] = [];
  while (left.length > 0) {
    const from = pipeline.at(-1)?.node ?? writer;
    const distances: number[] = left.map(({ node }) => distance(from, node));
    pipeline.push(...left.splice(distances.indexOf(Math.min(...distances)), 1));
  }
  return pipeline;
}

/** Which replica to delete from a block that has too many. It prefers one that shares its rack. */
export function chooseExcess(
  holders: readonly DataNodeInfo[],
  movedFrom?: DataNodeInfo,
): Choice<DataNodeInfo> {
  if (movedFrom && holders.includes(movedFrom)) {
    return { node: movedFrom, reason: 'the balancer has moved it' };
  }
  const sharing = holders.filter((a) => holders.some((b) => a !== b && a.rack === b.rack));
  const node = (sharing.length > 0 ? sharing : holders).reduce((a, b) =>
    b.space.freeBytes < a.space.freeBytes ? b : a,
  );
  const among = sharing.length > 0 ? ' of those that share a rack' : '';
  return { node, reason: `there are too many, and this node has the least free space${among}` };
}

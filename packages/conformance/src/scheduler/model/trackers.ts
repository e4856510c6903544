import type { NodeLocation, TaskType } from '@howdah/contracts';

/** The size of a tracker. */
export interface TrackerSize {
  /** Its slots of each type. */
  readonly slots: number;
  /** Its reduce slots, if they differ. */
  readonly reduceSlots?: number;
}

/** The trackers that a cluster starts with. They are all of one size. */
export interface ClusterSize extends TrackerSize {
  readonly nodes: number;
  /** The names of the first nodes, in place of `node1`, `node2` and so on. */
  readonly hosts?: readonly string[];
}

/** One TaskTracker. */
export interface ModelTracker extends NodeLocation {
  /** Its number, from 1. */
  readonly node: number;
  readonly slots: Readonly<Record<TaskType, number>>;
  /** One that is `blacklisted` only reports. One that is `silent` is dead, but not yet counted as lost. */
  state: 'working' | 'blacklisted' | 'silent';
}

/** Odd nodes are on one rack, and even ones on another. */
export const rackOf = (node: number): string => (node % 2 === 1 ? '/rack1' : '/rack2');

/** The TaskTrackers of the model JobTracker. */
export class ModelTrackers {
  /** The numbers of the nodes that have joined and are not lost. */
  nodes: number[];
  private readonly byNode = new Map<number, ModelTracker>();

  constructor(private readonly cluster: ClusterSize) {
    this.nodes = Array.from({ length: cluster.nodes }, (_, index) => index + 1);
  }

  /** The tracker of a node. */
  get(node: number): ModelTracker {
    return this.byNode.get(node) ?? this.create(node, this.cluster);
  }

  /** The trackers whose slots count as the cluster's. */
  usable(): ModelTracker[] {
    return this.nodes.map((node) => this.get(node)).filter(({ state }) => state !== 'blacklisted');
  }

  /** Starts a tracker on a node that has none. */
  add(node: number, size: TrackerSize, rack?: string): void {
    this.create(node, size, rack);
    this.nodes = [...this.nodes, node];
  }

  /** Forgets a node's tracker. */
  remove(node: number): void {
    this.byNode.delete(node);
    this.nodes = this.nodes.filter((other) => other !== node);
  }

  private create(node: number, size: TrackerSize, rack = rackOf(node)): ModelTracker {
    const host = this.cluster.hosts?.[node - 1] ?? `node${node}`;
    const slots = { map: size.slots, reduce: size.reduceSlots ?? size.slots };
    const tracker: ModelTracker = { node, host, rack, slots, state: 'working' };
    this.byNode.set(node, tracker);
    return tracker;
  }
}

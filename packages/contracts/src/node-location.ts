/** Where a node is in the network. Daemons on one machine share a `host`. */
export interface NodeLocation {
  /** Such as `node1`. */
  readonly host: string;
  /** Such as `/rack1`. */
  readonly rack: string;
}

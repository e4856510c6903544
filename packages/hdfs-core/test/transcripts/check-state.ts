import { expect } from 'vitest';
import { INodeFile, walk } from '../../src/namenode/namespace/inode.js';

/** Checks the invariants that need a walk of the whole state, and so are too slow for the NameNode. */
export function checkState({ namespace, datanodes, replicas, replication }) {
  const files = [...walk(namespace.root)].flatMap(([inode]) =>
    inode instanceof INodeFile ? inode : [],
  );
  const blocks = files.flatMap((file) => file.blocks);
  const idsOf = (list) => list.map(({ id }) => id).sort();

  expect(idsOf([...namespace.blocks.values()]), "the block map has the files' blocks").toEqual(
    idsOf(blocks),
  );
  expect(namespace.root.usage, "the root's totals are those of the tree").toMatchObject({
    files: files.length,
    sizeBytes: blocks.reduce((sum, block) => sum + block.sizeBytes, 0),
  });
  for (const { file } of namespace.leases.values()) {
    expect(files.includes(file), 'a lease is on a file in the tree').toBe(true);
  }
  for (const node of datanodes.all) {
    const held = blocks.filter((block) => block.isHeldBy(node));
    const copies = replication.pending.all.filter(({ target }) => target === node);
    expect(node.replicaCount, `${node.host}'s count of replicas`).toBe(held.length);
    expect(node.copiesIn, `${node.host}'s count of copies`).toBe(copies.length);
    if (node.liveness === 'dead') expect(idsOf(held), "a dead node's replicas").toEqual([]);
  }
  for (const block of blocks) {
    const both = replicas.faultsOf(block).filter(([node]) => block.isHeldBy(node));
    expect(both.length, 'no replica is both good and faulty').toBe(0);
  }
}

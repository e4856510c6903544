import { autoKey, ByteWriter, type Codec } from '@howdah/io';

const keyBytes = new ByteWriter();

/** The reducer of a key with that hash: Hadoop's `HashPartitioner`. */
export function partitionOfHash(hash: number, reducers: number): number {
  return (hash & 0x7fffffff) % reducers;
}

/**
 * The reducer that `key` would get by default. A `partition` function can apply it to a part of its key.
 *
 * @example
 * ```ts
 * partition: ([station], reducers) => hashPartition(station, reducers),
 * ```
 *
 * @see [Partition, sort and group](manual:more-jobs#partition-sort-and-group)
 */
export function hashPartition<K>(
  key: K,
  reducers: number,
  codec: Codec<K> = autoKey as Codec<K>,
): number {
  keyBytes.length = 0;
  codec.write(key, keyBytes);
  return partitionOfHash(codec.hash(keyBytes.bytes, 0, keyBytes.length), reducers);
}

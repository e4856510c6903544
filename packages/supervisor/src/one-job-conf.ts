/* The defaults in which the temporary cluster of one command differs from a cluster that stays. */
import { overlay, readSettings, type Configuration } from '@howdah/contracts';
import { hdfsSettings } from '@howdah/hdfs-core';
import { jobControlSettings, jobSettings } from '@howdah/mr-core/keys';

/** The options that bear on those defaults. Only whether each is given matters. */
type Choices = { readonly conf?: Configuration } & {
  readonly [
    Name in 'nodes' | 'racks' | 'transport' | 'faults' | 'placement' | 'datanode'
  ]?: unknown;
};

const { submitReplication, minSpillsForCombine } = jobSettings;
const { slowStart } = jobControlSettings;

/** For a cluster whose reduces read map output from its files, as in Hadoop's local runner. */
const LOCAL_SHUFFLE = {
  // An early reduce would only take a core from the maps, and a late one can take a map's process.
  [slowStart.keys[0]]: '1',
  // Combining a few spills again costs more than it saves, since no bytes cross a network.
  [minSpillsForCombine.keys[0]]: '10',
};

/** The user's keys, over those defaults. */
export function confForOneJob(choices: Choices): Configuration {
  const defaults = { ...fewestReplicas(choices), ...(isPlain(choices) && LOCAL_SHUFFLE) };
  const spelledTwice = [submitReplication, slowStart, minSpillsForCombine];
  return overlay(spelledTwice, defaults, choices.conf ?? {});
}

/** Whether the user has left the cluster as it is. One who shapes it or injects faults wants a real shuffle. */
export function isPlain({ nodes, racks, transport, faults }: Choices): boolean {
  return (nodes ?? racks ?? transport ?? faults) === undefined;
}

/**
 * The DataNodes share a disk, so a job's own files, and what it hands to the next job of a chain, have no
 * more replicas than they must, unless the user has shaped HDFS and may want to watch it.
 */
function fewestReplicas({ conf = {}, nodes, racks, placement, datanode }: Choices): Configuration {
  if ((nodes ?? racks ?? placement ?? datanode) !== undefined) return {};
  const least = String(readSettings({ least: hdfsSettings.minReplication }, conf).least);
  return { 'dfs.replication': least, [submitReplication.keys[0]]: least };
}

import { openCluster, type OpenCluster } from '@howdah/supervisor';
import { chosenUser } from '../cluster-option.js';
import { Output } from '../hdfs/output.js';
import { printable } from '../printable.js';
import type { Arguments } from './flags.js';

/** What a flag does. It yields the lines to print. */
export type Action = (cluster: OpenCluster, args: Arguments) => AsyncIterable<string>;

/** The action of each flag of a command. */
export type Actions<Name extends string> = Readonly<Record<Name, Action>>;

/** Runs an action on the cluster in `directory`. */
export async function perform(directory: string, action: Action, args: Arguments): Promise<void> {
  const cluster = await openCluster(directory, { user: chosenUser() });
  try {
    const output = new Output(process.stdout);
    for await (const line of action(cluster, args)) await output.write(`${printable(line)}\n`);
  } finally {
    await cluster.close();
  }
}

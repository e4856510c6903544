import { join } from 'node:path';
import { connector } from '@howdah/cluster';
import type { Address } from '@howdah/contracts';
import { createSecret, credentialsFor, type Credentials } from '@howdah/rpc';
import { localFileSystem } from '@howdah/fs-local';
import { nodeJobLoader } from '@howdah/loader';
import { systemClock, systemRandom } from '@howdah/system';
import type { LauncherOptions } from '@howdah/launcher-process';
import { tcp } from '@howdah/transport-tcp';
import type { Trial } from '../clause.js';

/** What a launcher is given when there is no cluster, and its jobs use local files only. */
export async function surroundings(
  folder: string,
  trial: Trial,
): Promise<{ options: LauncherOptions; deafAddress: Address }> {
  const transport = tcp();
  // It stands in for every daemon, and hangs up on whoever calls.
  const deaf = await transport.listen((connection) => connection.close());
  trial.defer(() => deaf.close());
  const secret = createSecret('owner', systemRandom);
  const credentialsOf = (user: string): Credentials => credentialsFor(secret, user);
  const [clock, events] = [systemClock, (): void => undefined];
  const connect = connector(
    { transport, clock, events, random: systemRandom, conf: {} },
    { nameNode: deaf.address, credentialsOf, fileSystems: [localFileSystem()] },
  );
  const options: LauncherOptions = {
    directory: join(folder, 'tracker'),
    location: { host: 'node1', rack: '/rack1' },
    clock,
    events,
    connect,
    loader: nodeJobLoader(),
    transport: 'tcp',
    nameNode: () => deaf.address,
    credentialsOf,
  };
  return { options, deafAddress: deaf.address };
}

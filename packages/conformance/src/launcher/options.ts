import { join } from 'node:path';
import { connector } from '@howdah/cluster';
import type { Address } from '@howdah/contracts';
import { localFileSystem } from '@howdah/fs-local';
import type { LauncherOptions } from '@howdah/launcher-process';
import { nodeJobLoader } from '@howdah/loader';
import { createSecret, credentialsFor, type Credentials } from '@howdah/rpc';
import { systemClock, systemRandom } from '@howdah/system';
import { tcp } from '@howdah/transport-tcp';
import type { Trial } from '../clause.js';

/** What a launcher is given when there is no cluster, and its jobs use local files only. */
export async function launcherOptions(
  folder: string,
  trial: Trial,
): Promise<{ options: LauncherOptions; closingAddress: Address }> {
  const transport = tcp();
  // It takes the place of every daemon, and closes each connection at once.
  const server = await transport.listen((connection) => connection.close());
  trial.defer(() => server.close());
  const secret = createSecret('owner', systemRandom);
  const credentialsOf = (user: string): Credentials => credentialsFor(secret, user);
  const [clock, events] = [systemClock, (): void => undefined];
  const connect = connector(
    { transport, clock, events, random: systemRandom, conf: {} },
    { nameNode: server.address, credentialsOf, fileSystems: [localFileSystem()] },
  );
  const options: LauncherOptions = {
    directory: join(folder, 'tracker'),
    location: { host: 'node1', rack: '/rack1' },
    clock,
    events,
    connect,
    loader: nodeJobLoader(),
    transport: 'tcp',
    nameNode: () => server.address,
    credentialsOf,
  };
  return { options, closingAddress: server.address };
}

import {
  HowdahError,
  readSettings,
  type FileSystem,
  type FileWriter,
  type LocalJob,
} from '@howdah/contracts';
import { localFileSystem } from '@howdah/fs-local';
import { cloneBytes } from '@howdah/io/framework';
import type { Access } from '@howdah/mr-core';
import { RpcClient, type Credentials, type Stub, type Target } from '@howdah/rpc';
import { systemClock, systemRandom } from '@howdah/system';
import { tcp } from '@howdah/transport-tcp';
import { openRemotes } from '@howdah/webhdfs/client';
import { FileProtocol, PACKET_BYTES, slicesOf, STAGING } from '../protocols.js';
import { sparkSettings } from '../settings.js';

type Files = Stub<typeof FileProtocol>;

/** What a job can reach from an executor: the command, the files that it serves, and other clusters. */
export function executorAccess(job: LocalJob, credentials: Credentials, command: Target): Access {
  const environment = { transport: tcp(), clock: systemClock, random: systemRandom };
  const rpc = new RpcClient(environment, credentials);
  const files = rpc.stub(FileProtocol, command);
  const { sharesFiles } = readSettings(sparkSettings, job.conf);
  return {
    fileSystems: [
      sharesFiles ? localFileSystem() : proxyFileSystem(files, 'file'),
      proxyFileSystem(files, STAGING),
      ...openRemotes(job.logins, job.conf),
    ],
    rpc,
    close: () => rpc.close(),
  };
}

/** One of the command's file systems, limited to what its `FileServer` allows. */
export function proxyFileSystem(files: Files, scheme: string): FileSystem {
  async function refuse(path: string): Promise<never> {
    throw new HowdahError('UNSUPPORTED', `A task on Spark cannot do that to ${scheme}:${path}.`);
  }
  return {
    scheme,
    status: (path) => files.status({ scheme, path }),
    list: (path) => files.list({ scheme, path }),
    async *read(path, range) {
      const stream = await files.read({ scheme, path, ...range });
      for await (const { data } of stream.items()) yield data;
    },
    mkdirs: (path) => files.mkdirs({ scheme, path }),
    create: (path) => create(files, scheme, path),
    rename: (path, to) => files.rename({ scheme, path, to }),
    delete: refuse,
    blockLocations: refuse,
  };
}

async function create(files: Files, scheme: string, path: string): Promise<FileWriter> {
  const stream = await files.create({ scheme, path });
  await stream.receive();
  return {
    async write(data) {
      // Copied, since the caller may reuse its buffer while a packet is on its way.
      for (const run of slicesOf(data, PACKET_BYTES))
        await stream.send({ data: cloneBytes(run, 0, run.length) });
    },
    async close() {
      stream.end();
      await stream.receive();
    },
    abort: async () => stream.cancel(),
  };
}

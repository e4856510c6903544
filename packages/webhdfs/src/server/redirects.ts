import { randomInt } from 'node:crypto';
import { HowdahError, required, type NodeLocation } from '@howdah/contracts';
import { readAll } from '@howdah/io';
import { urlOf } from '../protocol/url.js';
import { directoryAs, type Answer, type Call, type Operations } from './operation.js';
import { createOptions } from './transfers.js';

/** The NameNode's half of the operations that move a file's bytes, which never pass through it. */
export const redirectingOperations: Operations = {
  async 'GET OPEN'(call) {
    const { hdfs, path, query } = call;
    const offset = query.integer('offset') ?? 0;
    const first = { offset, length: Math.min(1, query.integer('length') ?? 1) };
    const holders = await holdersAt(call, offset);
    const { sizeBytes } = await hdfs.status(path);
    if (offset > 0 && offset >= sizeBytes) {
      const problem = `Offset=${offset} is out of the range [0, ${sizeBytes}) of ${path}.`;
      throw new HowdahError('IO_ERROR', problem);
    }
    // fsspec would mistake a DataNode's error for the file's content, so one byte is tried here.
    await readAll(hdfs.read(path, first));
    return redirect(call, holders);
  },

  async 'GET GETFILECHECKSUM'(call) {
    return redirect(call, await holdersAt(call, 0));
  },

  async 'PUT CREATE'(call) {
    // A bad parameter is refused before any byte is sent.
    createOptions(call.query);
    return redirect(call);
  },

  async 'POST APPEND'(call) {
    await call.hdfs.status(call.path);
    return redirect(call);
  },
};

async function holdersAt({ hdfs, path }: Call, offset: number): Promise<readonly NodeLocation[]> {
  const range = { offset, length: 1 };
  const [block] = await hdfs.blockLocations(path, range).catch(directoryAs('NOT_FOUND'));
  return block?.nodes ?? [];
}

/** Sends the client on to one of `holders` if it can, and else to any DataNode. */
async function redirect(
  { hdfs, path, query }: Call,
  holders: readonly NodeLocation[] = [],
): Promise<Answer> {
  const excluded = query.text('excludedatanodes')?.split(',') ?? [];
  const usable = (await hdfs.admin.dataNodes()).filter(
    ({ absence, address, httpAddress }) =>
      !absence && httpAddress && !excluded.includes(httpAddress) && !excluded.includes(address),
  );
  const near = usable.filter(({ host }) => holders.some((holder) => holder.host === host));
  const serving = usable.filter(({ service }) => service === 'in-service');
  const choices = [near, serving, usable].find((nodes) => nodes.length > 0);
  if (!choices) {
    const problem = 'No DataNode can take this request. See `howdah dfsadmin -report`.';
    throw new HowdahError('NO_DATANODES', problem);
  }
  const httpAddress = choices[randomInt(choices.length)]?.httpAddress;
  const parameters = { ...Object.fromEntries(query.parameters), noredirect: undefined };
  const location = urlOf(required(httpAddress, "a DataNode's HTTP address"), path, parameters);
  if (query.boolean('noredirect')) return { json: { Location: location } };
  return { status: 307, headers: { location } };
}

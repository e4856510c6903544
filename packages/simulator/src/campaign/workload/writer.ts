import { hasCode } from '@howdah/contracts';
import type { HdfsClient, HdfsWriter } from '@howdah/hdfs-core';
import { concatBytes } from '@howdah/io';
import type { SeededRandom } from '../../random.js';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { excuse } from '../checkers/errors.js';
import { checkSize, DATA_FOLDER, hasOnePlace, type PromisedFile } from '../checkers/files.js';
import { Violation } from '../checkers/violation.js';
import type { Plan, Session } from '../plan/plan.js';

/** So that a small write is still several packets. */
const CONF = { 'dfs.write.packet.size': '200' };
/** Just over a lease's soft limit. */
const SOFT_LIMIT_MS = 65_000;

/** A user who writes, renames and deletes files of its own, and notes what it was promised. */
export class Writer {
  private readonly random: SeededRandom;
  private readonly own: PromisedFile[] = [];
  private hdfs: HdfsClient;
  private names = 0;

  constructor(
    private readonly cluster: SimulatedCluster,
    private readonly host: string,
    private readonly leaseEnd: Plan['leaseEnd'],
    /** The files of every writer. */
    private readonly files: PromisedFile[],
  ) {
    this.random = cluster.sim.random.fork(host);
    this.hdfs = this.connect();
  }

  /** Goes through its sessions. If its host goes down, a new process takes up the next. */
  async run(sessions: readonly Session[]): Promise<void> {
    const { cluster, host } = this;
    const isDown = (): boolean => !cluster.isUp(host);
    for (const session of sessions) {
      await cluster.sleep(session.pauseMs);
      if (isDown()) this.hdfs = this.connect();
      const downfall = cluster.next('fault.injected', isDown);
      await Promise.race([this.act(session), downfall]).catch((error: unknown) =>
        excuse(cluster, error, host),
      );
    }
  }

  private connect(): HdfsClient {
    return this.cluster.client({ host: this.host, conf: CONF }).hdfs;
  }

  private async act(session: Session): Promise<void> {
    const { hdfs } = this;
    const known = this.own.filter(hasOnePlace);
    const newPath = `${DATA_FOLDER}/${this.host}-${++this.names}`;
    if (session.action === 'create' || known.length === 0) {
      const file = { places: [undefined], bytes: new Uint8Array(0), sureBytes: 0 };
      for (const list of [this.own, this.files]) list.push(file);
      const creating = hdfs.create(newPath, { blockSizeBytes: session.blockSizeBytes });
      return this.fill(await move(file, newPath, creating), file, session);
    }
    const file = this.random.pick(known);
    const path = file.places[0]!;
    if (session.action === 'append') return this.fill(await this.reopen(path, file), file, session);
    if (session.action === 'rename') return move(file, newPath, hdfs.rename(path, newPath));
    if (await move(file, undefined, hdfs.delete(path))) return;
    throw new Violation('names', `${this.host} was told that there was no ${path} to delete.`);
  }

  private async reopen(path: string, file: PromisedFile): Promise<HdfsWriter> {
    const { hdfs } = this;
    const writer = await hdfs.append(path).catch(async (error: unknown) => {
      if (!hasCode(error, 'ALREADY_BEING_CREATED')) throw error;
      await (this.leaseEnd === 'soft-limit' ? this.pause(SOFT_LIMIT_MS) : hdfs.recoverLease(path));
      return hdfs.append(path);
    });
    try {
      const { sizeBytes } = await hdfs.status(path);
      checkSize(path, sizeBytes, file.sureBytes);
      // What a failed writer left beyond this, in some replica, must not pass for the new bytes.
      file.bytes = file.bytes.subarray(0, sizeBytes);
      return writer;
    } catch (error) {
      await writer.abort();
      throw error;
    }
  }

  private async fill(writer: HdfsWriter, file: PromisedFile, session: Session): Promise<void> {
    for (const { sizeBytes, isSynced, pauseMs } of session.writes) {
      const data = this.random.bytes(sizeBytes);
      file.bytes = concatBytes([file.bytes, data]);
      await writer.write(data);
      if (isSynced) {
        await writer.sync();
        file.sureBytes = file.bytes.length;
      }
      await this.pause(pauseMs);
    }
    if (session.ending === 'vanish') return this.cluster.sim.host(this.host).kill();
    await writer[session.ending]();
    if (session.ending === 'close') file.sureBytes = file.bytes.length;
  }

  /** A process that is killed meanwhile never wakes. */
  private async pause(durationMs: number): Promise<void> {
    const { hdfs } = this;
    await this.cluster.sleep(durationMs);
    if (hdfs !== this.hdfs || !this.cluster.isUp(this.host)) await new Promise(() => undefined);
  }
}

/** Notes where a file is once `call` is answered. A lost answer promises neither place. */
async function move<T>(file: PromisedFile, to: string | undefined, call: Promise<T>): Promise<T> {
  const [from] = file.places;
  file.places = [from, to];
  try {
    const result = await call;
    file.places = [to];
    return result;
  } catch (error) {
    if (!hasCode(error, 'CONNECTION_LOST')) file.places = [from];
    throw error;
  }
}

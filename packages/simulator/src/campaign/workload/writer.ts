import { hasCode, type FileStatus, type FileWriter } from '@howdah/contracts';
import type { HdfsClient, HdfsWriter } from '@howdah/hdfs-core';
import { concatBytes } from '@howdah/io';
import type { SeededRandom } from '../../random.js';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { checkClientError } from '../checkers/errors.js';
import {
  checkSize,
  checkWholeAppend,
  DATA_FOLDER,
  hasKnownPath,
  type ExpectedFile,
} from '../checkers/files.js';
import { Violation } from '../checkers/violation.js';
import type { Plan, WriterStep } from '../plan/plan.js';

/** So that a small write is still several packets. */
const CONF = { 'dfs.write.packet.size': '200' };
/** Just over a lease's soft limit. */
const SOFT_LIMIT_MS = 65_000;

/**
 * A user who writes, joins, renames and deletes files, and records what each must then look like.
 */
export class Writer {
  private readonly random: SeededRandom;
  private readonly own: ExpectedFile[] = [];
  private readonly user?: string;
  private hdfs: HdfsClient;
  private nameCount = 0;

  constructor(
    private readonly cluster: SimulatedCluster,
    private readonly host: string,
    private readonly plan: Pick<Plan, 'leaseEnd' | 'hasUsers' | 'quota'>,
    /** The files of every writer. */
    private readonly files: ExpectedFile[],
  ) {
    this.random = cluster.sim.random.fork(host);
    this.user = plan.hasUsers ? host : undefined;
    this.hdfs = this.connect();
  }

  /** Performs the steps in order. If its host goes down, a new process continues with the next. */
  async run(steps: readonly WriterStep[]): Promise<void> {
    const { cluster, host } = this;
    const isDown = (): boolean => !cluster.isUp(host);
    for (const step of steps) {
      await cluster.sleep(step.pauseMs);
      if (isDown()) this.hdfs = this.connect();
      const hostDown = cluster.next('fault.injected', isDown);
      await Promise.race([this.perform(step), hostDown]).catch((error: unknown) => {
        if (!this.isOverQuota(error)) checkClientError(cluster, error, host);
      });
    }
  }

  private connect(): HdfsClient {
    return this.cluster.client({ host: this.host, user: this.user, conf: CONF }).hdfs;
  }

  private isOverQuota(error: unknown): boolean {
    const { nameQuota = Infinity, spaceQuotaBytes } = this.plan.quota ?? {};
    if (hasCode(error, 'SPACE_QUOTA_EXCEEDED')) return spaceQuotaBytes !== undefined;
    // A deleted file may have existed at the time of the error, so every file ever created counts.
    return hasCode(error, 'NAME_QUOTA_EXCEEDED') && this.files.length >= nameQuota;
  }

  private async perform(step: WriterStep): Promise<void> {
    const { hdfs } = this;
    const known = this.own.filter(hasKnownPath);
    const newPath = `${DATA_FOLDER}/${this.host}-${++this.nameCount}`;
    if (step.action === 'intrude') return this.appendToOthersFile();
    if (step.action === 'concat') return this.concat(known);
    if (step.action === 'create' || known.length === 0) {
      const file = {
        paths: [undefined],
        bytes: new Uint8Array(0),
        minBytes: 0,
        owner: this.user,
      };
      for (const list of [this.own, this.files]) list.push(file);
      const creating = hdfs.create(newPath, { blockSizeBytes: step.blockSizeBytes });
      return this.writeAndEnd(await move(file, newPath, creating), file, step);
    }
    const file = this.random.pick(known);
    const path = file.paths[0]!;
    if (step.action === 'append') {
      if (step.isAtomic) return this.appendAtomically(path, file, step);
      return this.writeAndEnd(await this.reopen(path, file, () => hdfs.append(path)), file, step);
    }
    if (step.action === 'rename') return move(file, newPath, hdfs.rename(path, newPath));
    if (await move(file, undefined, hdfs.delete(path))) return;
    throw new Violation('names', `${this.host} could not delete ${path}, because it is missing.`);
  }

  private async appendToOthersFile(): Promise<void> {
    const path = this.files.find((file) => file.owner !== this.user && hasKnownPath(file))
      ?.paths[0];
    if (path === undefined) return;
    await this.hdfs.append(path).then(
      () =>
        Promise.reject(new Violation('users', `${this.host} was allowed to append to ${path}.`)),
      (error: unknown) => hasCode(error, 'PERMISSION_DENIED', 'NOT_FOUND') || Promise.reject(error),
    );
  }

  /** Joins its second file to its first, if the two have the same size of block. */
  private async concat([target, source]: readonly ExpectedFile[]): Promise<void> {
    if (!target || !source) return;
    const { hdfs } = this;
    const [to, from] = [await this.closedStatus(target), await this.closedStatus(source)];
    if (to.blockSizeBytes !== from.blockSizeBytes) return;
    target.bytes = concatBytes([target.bytes, source.bytes]);
    source.joinedTo = target;
    // A call that gets no answer may still arrive, so both files are left alone unless one comes.
    for (const file of [target, source]) this.own.splice(this.own.indexOf(file), 1);
    await move(source, undefined, hdfs.concat(to.path, [from.path]));
    source.joinedTo = undefined;
    target.minBytes = target.bytes.length;
    this.own.push(target);
  }

  /** Ends any lease on a file, so that its length is final. */
  private async closedStatus(file: ExpectedFile): Promise<FileStatus> {
    const { hdfs } = this;
    await hdfs.recoverLease(file.paths[0]!);
    const status = await hdfs.status(file.paths[0]!);
    recordLength(file, status);
    return status;
  }

  private async reopen<Opened extends FileWriter>(
    path: string,
    file: ExpectedFile,
    open: () => Promise<Opened>,
  ): Promise<Opened> {
    const { hdfs } = this;
    const writer = await open().catch(async (error: unknown) => {
      if (!hasCode(error, 'ALREADY_BEING_CREATED')) throw error;
      await (this.plan.leaseEnd === 'soft-limit'
        ? this.pause(SOFT_LIMIT_MS)
        : hdfs.recoverLease(path));
      return open();
    });
    try {
      recordLength(file, await hdfs.status(path));
      return writer;
    } catch (error) {
      await writer.abort();
      throw error;
    }
  }

  private async appendAtomically(
    path: string,
    file: ExpectedFile,
    step: WriterStep,
  ): Promise<void> {
    const writer = await this.reopen(path, file, () => this.hdfs.appendAtomically(path));
    const oldBytes = file.bytes.length;
    file.lengths = [oldBytes];
    function close(): Promise<void> {
      file.lengths = [oldBytes, file.bytes.length];
      return writer.close();
    }
    const watched = {
      write: (data: Uint8Array) => writer.write(data),
      abort: () => writer.abort(),
      close,
    };
    await this.writeAndEnd(watched, file, step);
  }

  private async writeAndEnd(
    writer: FileWriter & Partial<Pick<HdfsWriter, 'sync'>>,
    file: ExpectedFile,
    step: WriterStep,
  ): Promise<void> {
    for (const { sizeBytes, isSynced, pauseMs } of step.writes) {
      const data = this.random.bytes(sizeBytes);
      file.bytes = concatBytes([file.bytes, data]);
      await writer.write(data);
      if (isSynced && writer.sync) {
        await writer.sync();
        file.minBytes = file.bytes.length;
      }
      await this.pause(pauseMs);
    }
    if (step.ending === 'vanish') return this.cluster.sim.host(this.host).kill();
    await writer[step.ending]();
    if (step.ending === 'close') file.minBytes = file.bytes.length;
  }

  /** Never resolves if the writer's process is killed meanwhile. */
  private async pause(durationMs: number): Promise<void> {
    const { hdfs } = this;
    await this.cluster.sleep(durationMs);
    if (hdfs !== this.hdfs || !this.cluster.isUp(this.host)) await new Promise(() => undefined);
  }
}

/** Checks and records the length of a file, at a time when no other client can change it. */
function recordLength(file: ExpectedFile, { path, sizeBytes }: FileStatus): void {
  checkSize(path, sizeBytes, file.minBytes);
  checkWholeAppend(path, sizeBytes, file.lengths);
  // A failed writer may have left more bytes in some replica. They must never be read.
  file.bytes = file.bytes.subarray(0, sizeBytes);
  file.lengths = undefined;
}

/**
 * Records a file's new path once `call` is answered. If the answer is lost, both paths are
 * possible.
 */
async function move<T>(file: ExpectedFile, to: string | undefined, call: Promise<T>): Promise<T> {
  const [from] = file.paths;
  file.paths = [from, to];
  try {
    const result = await call;
    file.paths = [to];
    return result;
  } catch (error) {
    if (!hasCode(error, 'CONNECTION_LOST')) file.paths = [from];
    throw error;
  }
}

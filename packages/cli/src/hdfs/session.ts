import type { Writable } from 'node:stream';
import {
  hasCode,
  HowdahError,
  isHowdahError,
  type Clock,
  type Configuration,
} from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import * as fsShell from '@howdah/fs-shell';
import type { OpenCluster } from '@howdah/supervisor';
import { FAILED } from '../exit-codes.js';
import { printable } from '../printable.js';
import { Output } from './output.js';

/** All that a tool can reach. */
export interface Surroundings {
  /** Opens standard input. */
  readonly stdin: () => AsyncIterable<Uint8Array>;
  /** Takes results. */
  readonly stdout: Writable;
  /** The `inode` of the file that `stdout` writes to, if it does. */
  readonly stdoutInode?: string;
  /** Takes failures and progress. */
  readonly stderr: Writable & { readonly isTTY?: boolean };
  /** Where relative local paths start. */
  readonly workingDirectory: string;
  /** The time. */
  readonly clock: Clock;
  /** The keys that the user gave with `-D`. */
  readonly conf?: Configuration;
  /** Whether the user named a cluster. */
  readonly hasCluster: boolean;
  /** That cluster, which is opened when it is first wanted. */
  readonly cluster: () => Promise<Pick<OpenCluster, 'hdfs' | 'refreshNodes' | 'environment'>>;
}

/** One of Hadoop's commands. */
export interface Tool {
  /** What follows `howdah`. */
  readonly name: string;
  /** Does what `words` ask. */
  run(session: Session, words: readonly string[]): Promise<void>;
}

/** Runs a tool, and resolves to its exit code. */
export async function runTool(
  tool: Tool,
  words: readonly string[],
  surroundings: Surroundings,
): Promise<number> {
  const session = new Session(tool.name, surroundings);
  await tool.run(session, words).catch(session.fail);
  return session.exitCode;
}

/** One run of a tool. */
export class Session {
  /** What the command will end with. */
  exitCode = 0;
  /** Standard output. */
  readonly out: Output;
  private readonly places: fsShell.Places;

  constructor(
    /** What each failure begins with, such as `put`. */
    public label: string,
    /** What it can reach. */
    readonly surroundings: Surroundings,
  ) {
    this.out = new Output(surroundings.stdout);
    this.places = new fsShell.Places(
      surroundings.workingDirectory,
      () => this.hdfs(),
      surroundings.conf,
    );
  }

  /** The cluster's HDFS. */
  async hdfs(): Promise<HdfsClient> {
    return (await this.surroundings.cluster()).hdfs;
  }

  /** The place that the user means by `text`. */
  async place(text: string, bare: fsShell.BareScheme = 'hdfs'): Promise<fsShell.Place> {
    try {
      return await this.places.parse(text, bare);
    } catch (error) {
      const isBareHdfs = bare === 'hdfs' && !/^$|^\w+:/.test(text);
      if (this.surroundings.hasCluster || !isBareHdfs || !isHowdahError(error)) throw error;
      const problem = `"${text}" is a path in HDFS; for a local one, write file:${text}`;
      throw new HowdahError(error.code, `${problem}\n${error.message}`);
    }
  }

  /** Tells of a failure, and makes the command end with one. What was not foreseen is thrown on. */
  readonly fail = (error: unknown): void => {
    if (!isHowdahError(error)) throw error;
    this.exitCode = FAILED;
    this.warn(error.message);
  };

  /** Tells the user something on stderr. */
  warn(message: string): void {
    const { stderr } = this.surroundings;
    // A progress bar may stand on the line.
    stderr.write(`${stderr.isTTY ? '\r\x1b[K' : ''}${this.label}: ${printable(message)}\n`);
  }

  /** The same for one item among many. With HDFS out of reach, the rest are not worth trying. */
  readonly failItem = (error: unknown): void => {
    if (hasCode(error, 'CONNECTION_REFUSED', 'CONNECTION_LOST', 'CLOSED')) throw error;
    this.fail(error);
  };

  /** Does `work` on each item. One that fails does not stop the rest. */
  async each<Item>(
    items: Iterable<Item> | AsyncIterable<Item>,
    work: (item: Item) => Promise<unknown>,
  ): Promise<void> {
    for await (const item of items) await work(item).catch(this.failItem);
  }
}

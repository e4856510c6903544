import { EventEmitter, once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import {
  HowdahError,
  readSettings,
  type AttemptId,
  type Configuration,
  type LocalJob,
} from '@howdah/contracts';
import { unlessAborted } from '@howdah/flow';
import type { Ticket } from '../protocols.js';
import { checkSameSpark } from '../refusals.js';
import { sparkSettings } from '../settings.js';
import { expectCall } from './call-back.js';
import { writePrograms } from './programs.js';
import { SparkProcess } from './spark-process.js';
import { isLocal, submitOptions } from './spark-submit.js';

/** How to start Spark. */
export interface DriverOptions {
  /** The path of `spark-submit`. */
  readonly program: string;
  /** Spark's master URL. */
  readonly master: string;
  /** A private folder, for the files that Spark is to ship. */
  readonly directory: string;
  /** Called when Spark is waiting for something. */
  readonly onTrouble?: (message: string) => void;
}

/** Where Spark's driver listens, and so where executors can reach this machine. */
export interface DriverHosts {
  /** The interface. */
  readonly bindHost: string;
  /** What executors call it. */
  readonly advertisedHost: string;
}

/** What the script says of a job. */
type Verdict = { readonly winners: AttemptId[] } | { readonly error: string };

/** This end of `spark-driver.py`. The two exchange lines of JSON, and it stops when the line drops. */
export class SparkDriver {
  /** Emits each of the script's messages under its `about`. */
  private readonly messages = new EventEmitter();
  private launching?: Promise<SparkProcess>;
  private starting?: Promise<DriverHosts>;
  private firstConf?: Configuration;
  private line?: Socket;
  private isReady = false;

  constructor(private readonly options: DriverOptions) {}

  /** Starts Spark with the `spark.` keys of `conf`, unless it has been started. */
  start(conf: Configuration): Promise<DriverHosts> {
    checkSameSpark(conf, (this.firstConf ??= conf));
    this.launching ??= this.launch(conf);
    return (this.starting ??= this.hear<DriverHosts>('ready', 'Spark did not start'));
  }

  /**
   * Has Spark run a job's tasks, and resolves to the attempts whose work it used.
   * @throws `JOB_FAILED`, or the reason of `signal`.
   */
  async runJob(
    name: string,
    job: LocalJob,
    ticket: Ticket,
    signal: AbortSignal,
  ): Promise<AttemptId[]> {
    const { master, directory } = this.options;
    const { id, maps, reduces } = job;
    const { node = isLocal(master) ? process.execPath : 'node' } = readSettings(
      sparkSettings,
      job.conf,
    );
    const file = `howdah-${id}.json`;
    await writeFile(join(directory, file), JSON.stringify(job));
    signal.throwIfAborted();
    this.tell({ run: id, name, file, maps, reduces, node, ticket });
    const hearing = this.hear<Verdict>(id, 'Spark stopped before the job was done');
    const verdict = await unlessAborted(signal, hearing).catch((error: unknown) => {
      this.tell({ cancel: id });
      throw error;
    });
    if ('error' in verdict) throw new HowdahError('JOB_FAILED', `Spark gave up. ${verdict.error}`);
    return verdict.winners;
  }

  /** Stops Spark, and resolves once none of its processes is left here. */
  async stop(): Promise<void> {
    const spark = await this.launching?.catch(() => undefined);
    this.line?.end();
    // While it starts, the script is not listening.
    if (!this.isReady) spark?.terminate();
    await spark?.finish();
  }

  private async launch(conf: Configuration): Promise<SparkProcess> {
    const { program, master, directory, onTrouble } = this.options;
    const script = await writePrograms(directory);
    this.messages.once('ready', () => (this.isReady = true));
    const call = await expectCall(join(directory, 'call-back.json'), (line) => {
      this.line = line;
      createInterface({ input: line })
        .on('line', (text) => this.take(text))
        .on('error', () => undefined);
    });
    const args = [...submitOptions(master, conf), pathToFileURL(script).href];
    const env = { ...(isLocal(master) && { SPARK_LOCAL_IP: '127.0.0.1' }), ...process.env };
    const spark = new SparkProcess(program, args, env, onTrouble);
    void spark.ended.then(() => call.close());
    return spark;
  }

  private take(text: string): void {
    try {
      const { about, ...message } = JSON.parse(text) as { about: string };
      this.messages.emit(about, message);
    } catch {
      // A script that died in the middle of a line. Spark's end then says why.
    }
  }

  private async hear<Message>(about: string, ifEnded: string): Promise<Message> {
    const ending = this.launching!.then(async ({ ended }) => {
      throw new HowdahError('JOB_FAILED', `${ifEnded}: ${await ended}`);
    });
    const [message] = await Promise.race([once(this.messages, about), ending]);
    return message as Message;
  }

  private tell(order: object): void {
    this.line!.write(`${JSON.stringify(order)}\n`);
  }
}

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
import { abortable } from '@howdah/flow';
import type { Ticket } from '../protocols.js';
import { checkSameSpark } from '../unsupported.js';
import { sparkSettings } from '../settings.js';
import { acceptDriverConnection } from './call-back.js';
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
  /** The interface to listen on. */
  readonly bindHost: string;
  /** The host name that executors connect to. */
  readonly advertisedHost: string;
}

/** The script's reply to a job. */
type JobReply = { readonly winners: AttemptId[] } | { readonly error: string };

/** This end of `spark-driver.py`. The two exchange lines of JSON, and the script stops when the socket closes. */
export class SparkDriver {
  /** Emits each of the script's messages under its `about`. */
  private readonly messages = new EventEmitter();
  private launching?: Promise<SparkProcess>;
  private starting?: Promise<DriverHosts>;
  private firstConf?: Configuration;
  private socket?: Socket;
  private isReady = false;

  constructor(private readonly options: DriverOptions) {}

  /** Starts Spark with the `spark.` keys of `conf`, unless it has been started. */
  start(conf: Configuration): Promise<DriverHosts> {
    checkSameSpark(conf, (this.firstConf ??= conf));
    this.launching ??= this.launch(conf);
    return (this.starting ??= this.receive<DriverHosts>('ready', 'Spark did not start'));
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
    this.send({ run: id, name, file, maps, reduces, node, ticket });
    const receiving = this.receive<JobReply>(id, 'Spark stopped before the job was done');
    const reply = await abortable(signal, receiving).catch((error: unknown) => {
      this.send({ cancel: id });
      throw error;
    });
    if ('error' in reply) throw new HowdahError('JOB_FAILED', `Spark gave up. ${reply.error}`);
    return reply.winners;
  }

  /** Stops Spark, and resolves once none of its processes is left here. */
  async stop(): Promise<void> {
    const spark = await this.launching?.catch(() => undefined);
    this.socket?.end();
    // While it starts, the script is not listening.
    if (!this.isReady) spark?.terminate();
    await spark?.finish();
  }

  private async launch(conf: Configuration): Promise<SparkProcess> {
    const { program, master, directory, onTrouble } = this.options;
    const script = await writePrograms(directory);
    this.messages.once('ready', () => (this.isReady = true));
    const call = await acceptDriverConnection(join(directory, 'call-back.json'), (socket) => {
      this.socket = socket;
      createInterface({ input: socket })
        .on('line', (text) => this.dispatch(text))
        .on('error', () => undefined);
    });
    const args = [...submitOptions(master, conf), pathToFileURL(script).href];
    const env = { ...(isLocal(master) && { SPARK_LOCAL_IP: '127.0.0.1' }), ...process.env };
    const spark = new SparkProcess(program, args, env, onTrouble);
    void spark.ended.then(() => call.close());
    return spark;
  }

  private dispatch(text: string): void {
    try {
      const { about, ...message } = JSON.parse(text) as { about: string };
      this.messages.emit(about, message);
    } catch {
      // A script that died in the middle of a line. Spark's exit then gives the reason.
    }
  }

  private async receive<Message>(about: string, ifEnded: string): Promise<Message> {
    const ending = this.launching!.then(async ({ ended }) => {
      throw new HowdahError('JOB_FAILED', `${ifEnded}: ${await ended}`);
    });
    const [message] = await Promise.race([once(this.messages, about), ending]);
    return message as Message;
  }

  private send(request: object): void {
    this.socket!.write(`${JSON.stringify(request)}\n`);
  }
}

import { once } from 'node:events';
import { HowdahError, type FileWriter } from '@howdah/contracts';
import type { Caller, StartedRequest } from './caller.js';

/** One `APPEND`, whose body is written piece by piece. */
export class Upload implements FileWriter {
  /** Set once no more can be written. */
  private stopReason?: unknown;
  private closed?: Promise<void>;
  /** Rejects the call that is waiting, if any. */
  private interrupt?: (reason: unknown) => void;
  /** Settles with the DataNode's answer. One that comes before the body's end is a refusal. */
  private readonly answered: Promise<unknown>;

  private constructor(
    private readonly caller: Caller,
    private readonly path: string,
    private readonly sent: StartedRequest,
  ) {
    this.answered = sent.reply.then((reply) => caller.finish(reply));
    const early = (): HowdahError => caller.failure(`It stopped taking ${path}.`);
    this.answered.then(
      () => this.closed || this.stop(early()),
      (error: unknown) => this.stop(error),
    );
  }

  /** Resolves once a DataNode is ready for the bytes. */
  static async open(caller: Caller, path: string): Promise<Upload> {
    const url = await caller.redirect('POST', path, { op: 'APPEND' });
    const sent = await caller.start('POST', url, { expect: '100-continue' });
    const upload = new Upload(caller, path, sent);
    await upload.step(() => once(sent.request, 'continue'));
    return upload;
  }

  async write(data: Uint8Array): Promise<void> {
    if (this.closed) throw new HowdahError('CLOSED', `${this.path} has been closed.`);
    // Once the bytes are with the kernel, the caller may reuse them. A failure comes by `answered`.
    await this.step(
      () => new Promise<void>((done) => this.sent.request.write(data, (error) => error || done())),
    );
  }

  close(): Promise<void> {
    return (this.closed ??= this.step(() => {
      this.sent.request.end();
      return this.answered;
    }));
  }

  async abort(): Promise<void> {
    this.stop(new HowdahError('CLOSED', `The writer of ${this.path} was aborted.`));
  }

  private async step(work: () => Promise<unknown>): Promise<void> {
    const step = new Promise((resolve, reject) => {
      this.interrupt = reject;
      if (this.stopReason) reject(this.stopReason);
      else work().then(resolve, reject);
    });
    await this.caller.wait(step, this.sent.request);
  }

  private stop(reason: unknown): void {
    this.stopReason ??= reason;
    this.interrupt?.(this.stopReason);
    this.sent.request.destroy();
  }
}

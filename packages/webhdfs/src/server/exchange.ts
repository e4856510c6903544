import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished, pipeline } from 'node:stream/promises';
import { HowdahError } from '@howdah/contracts';
import type { Answer } from './operation.js';

/** How long an unwanted upload is read and dropped, so that its sender gets to read the answer. */
const LINGER_MS = 30_000;

/** The bodies of one request and its reply. */
export class Exchange {
  /** Whether the client waits for `100 Continue` before it sends its body. */
  private isAwaitingContinue: boolean;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    this.isAwaitingContinue = request.headers.expect !== undefined;
    // Only a connection's first request line has its raw UTF-8 escaped.
    response.setHeader('connection', 'close');
  }

  /** What the client uploads. It waits while the loop does. */
  async *body(): AsyncGenerator<Uint8Array, void> {
    if (this.isAwaitingContinue) this.response.writeContinue();
    this.isAwaitingContinue = false;
    try {
      // A writer that fails leaves the loop, and the connection must then carry the reason.
      for await (const chunk of this.request.iterator({ destroyOnReturn: false })) yield chunk;
    } catch (cause) {
      throw new HowdahError('CONNECTION_LOST', 'The upload was cut off.', { cause });
    }
  }

  /**
   * Sends an answer. A stream that fails closes the connection, so that the client cannot mistake a
   * part for the whole.
   */
  async send({ status = 200, headers, json, stream }: Answer): Promise<void> {
    const { response } = this;
    if (stream) {
      const { first, rest } = stream;
      response.writeHead(status, headers);
      if (first) response.write(first);
      return pipeline(rest, response).finally(() => rest.return());
    }
    const text = json === undefined ? '' : JSON.stringify(json);
    const type = text && { 'content-type': 'application/json' };
    response.writeHead(status, { ...headers, ...type, 'content-length': Buffer.byteLength(text) });
    response.write(text);
    void this.endAfterUpload();
  }

  /** Whether it is too late to send another answer. */
  get hasBegun(): boolean {
    return this.response.headersSent;
  }

  /** A connection that is closed with bytes unread is reset, and the answer is lost with it. */
  private async endAfterUpload(): Promise<void> {
    const { request, response } = this;
    if (!request.complete && !this.isAwaitingContinue) {
      const signal = AbortSignal.timeout(LINGER_MS);
      await finished(request.resume(), { signal }).catch(() => undefined);
    }
    response.end();
  }
}

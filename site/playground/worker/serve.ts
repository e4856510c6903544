import { MAX_LOG_LINES, PULSE_MS } from '../recording.js';
import { show } from './show.js';

/** What a worker's task may use. */
export interface Channel {
  /** Sends a value to the page, as JSON. */
  readonly send: (message: unknown) => void;
  /** Tells the page the place of the regular expression that runs next, in case it never ends. */
  readonly reportMatch: (place: string) => void;
  /** What was printed with `console`. */
  readonly log: string[];
  /** Names who is printing. The task may set it. */
  printer?: () => string | undefined;
}

/** Runs `task` on the one request that the page sends. The page then terminates the worker. */
export function serve<Request>(task: (request: Request, channel: Channel) => Promise<void>): void {
  const start = ({ data, ports: [port] }: MessageEvent<Request>): void => {
    // A job has no use for these, and could use them to flood the page or to prevent the answer.
    for (const name of ['postMessage', 'Worker', 'close']) Reflect.deleteProperty(globalThis, name);
    const post = port!.postMessage.bind(port);
    const channel: Channel = {
      send: (message) => post(JSON.stringify(message)),
      reportMatch: (place) => post({ place }),
      log: [],
    };
    captureConsole(channel);
    // The page ends a worker whose pulse stops.
    post(null);
    setInterval(() => post(null), PULSE_MS);
    void task(data, channel);
  };
  addEventListener('message', start, { once: true });
}

function captureConsole(channel: Channel): void {
  const { log } = channel;
  const print = (...values: unknown[]): void => {
    if (log.length === MAX_LOG_LINES) log.push('… and more, which is not shown.');
    if (log.length > MAX_LOG_LINES) return;
    const printer = channel.printer?.();
    log.push(
      show((printer ? `${printer}: ` : '') + values.map((value) => show(value)).join(' '), 900),
    );
  };
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    print('A promise that nothing awaits was rejected:', event.reason);
  });
  for (const method of ['log', 'info', 'warn', 'error', 'debug', 'dir', 'table']) {
    Object.assign(console, { [method]: print });
  }
}

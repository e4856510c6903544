import * as z from 'zod/mini';
import {
  MAX_RECORDING_LENGTH,
  PULSE_MS,
  recordResultSchema,
  type RecordResult,
} from '../recording.js';
import type { Scenario } from '../scenario.js';

const matchSchema = z.object({ place: z.string().check(z.maxLength(300)) });

/** For the page to ask a worker for something. */
export interface SandboxRequest<Message> {
  /** The page that holds the worker. */
  readonly page: string;
  readonly input: unknown;
  /** What each message must look like. A student's code can change them. */
  readonly schema: z.ZodMiniType<Message>;
  /** How long the worker may go without a pulse. */
  readonly maxSilenceMs: number;
  /** Takes each message, and says whether it is the last. */
  readonly onMessage: (message: Message | { error: string }) => boolean;
}

/**
 * Runs a worker inside a frame that has no origin and may load nothing. The frame is removed, which
 * ends the worker whatever it is doing, after its last message or when `stop` is aborted.
 */
export function runInSandbox<Message>(
  request: SandboxRequest<Message>,
  stop: AbortSignal,
): Promise<void> {
  const { page, input, schema, maxSilenceMs, onMessage } = request;
  const frame = document.createElement('iframe');
  const { port1: ours, port2: theirs } = new MessageChannel();
  // It is counted in ticks, and from the first pulse, so that a slow start or a sleeping laptop is not blamed.
  let silenceMs = -Infinity;
  /** Where a regular expression ran last. */
  let place = '';
  return new Promise((resolve) => {
    const end = (): void => {
      clearInterval(watchdog);
      ours.close();
      frame.remove();
      resolve();
    };
    // The worker stops a loop itself. This is for what it cannot interrupt.
    const watchdog = setInterval(() => {
      if ((silenceMs += PULSE_MS) < maxSilenceMs) return;
      onMessage({
        error: `Your code did not respond for ${maxSilenceMs / 1000} seconds, and was stopped. Does a regular expression backtrack for ever?${place}`,
      });
      end();
    }, PULSE_MS);
    stop.addEventListener('abort', end);
    ours.onmessage = ({ data }: MessageEvent<unknown>) => {
      silenceMs = 0;
      const match = matchSchema.safeParse(data).data;
      if (match) place = match.place;
      else if (data !== null && onMessage(check(data, schema))) end();
    };
    frame.onload = () => frame.contentWindow!.postMessage(input, '*', [theirs]);
    frame.sandbox.add('allow-scripts');
    frame.hidden = true;
    frame.src = page;
    document.body.append(frame);
  });
}

/** Records a scenario. The result is `undefined` if `stop` is aborted first. */
export async function recordInSandbox(
  scenario: Scenario,
  stop: AbortSignal,
): Promise<RecordResult | undefined> {
  let result: RecordResult | undefined;
  const onMessage = (message: RecordResult): boolean => Boolean((result = message));
  await runInSandbox(
    {
      page: 'sandbox.html',
      input: scenario,
      schema: recordResultSchema,
      maxSilenceMs: 8000,
      onMessage,
    },
    stop,
  );
  return result;
}

function check<Message>(
  answer: unknown,
  schema: z.ZodMiniType<Message>,
): Message | { error: string } {
  if (typeof answer === 'string' && answer.length > MAX_RECORDING_LENGTH) {
    return { error: 'This run is too long to draw. Use fewer tasks or faults.' };
  }
  try {
    return schema.parse(JSON.parse(answer as string));
  } catch {
    return {
      error:
        'The recording of this run is not valid. Does your code change JavaScript’s built-in objects?',
    };
  }
}

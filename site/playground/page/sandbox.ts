import { MAX_RECORDING_LENGTH, recordResultSchema, type RecordResult } from '../recording.js';
import type { Scenario } from '../scenario.js';

/**
 * Records a scenario in a worker, inside a frame that has no origin and may load nothing. The frame
 * is removed, which ends the worker whatever it is doing, at its first answer or when `stop` is
 * aborted. The result is then `undefined`.
 */
export function recordInSandbox(
  scenario: Scenario,
  stop: AbortSignal,
): Promise<RecordResult | undefined> {
  const frame = document.createElement('iframe');
  const { port1: ours, port2: theirs } = new MessageChannel();
  return new Promise((resolve) => {
    const end = (result?: RecordResult): void => {
      ours.close();
      frame.remove();
      resolve(result);
    };
    stop.addEventListener('abort', () => end());
    ours.onmessage = ({ data }: MessageEvent<unknown>) => end(check(data));
    frame.onload = () => frame.contentWindow!.postMessage(scenario, '*', [theirs]);
    frame.sandbox.add('allow-scripts');
    frame.hidden = true;
    frame.src = 'sandbox.html';
    document.body.append(frame);
  });
}

function check(answer: unknown): RecordResult {
  if (typeof answer === 'string' && answer.length > MAX_RECORDING_LENGTH) {
    return { error: 'This run is too long to draw. Use fewer tasks or faults.' };
  }
  try {
    return recordResultSchema.parse(JSON.parse(answer as string));
  } catch {
    return {
      error:
        'The recording of this run is not valid. Does the job change JavaScript’s built-in objects?',
    };
  }
}

import { MAX_RECORDING_LENGTH, recordingSchema, type Recording } from '../film.js';
import type { Scenario } from '../scenario.js';

/**
 * Records a scenario in a worker, inside a frame that has no origin and may load nothing. The frame
 * is removed, which ends the worker whatever it is doing, at its first answer or when `stop` is
 * aborted. The result is then `undefined`.
 */
export function recordInSandbox(
  scenario: Scenario,
  stop: AbortSignal,
): Promise<Recording | undefined> {
  const frame = document.createElement('iframe');
  const { port1: ours, port2: theirs } = new MessageChannel();
  return new Promise((resolve) => {
    const end = (recording?: Recording): void => {
      ours.close();
      frame.remove();
      resolve(recording);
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

function check(answer: unknown): Recording {
  if (typeof answer === 'string' && answer.length > MAX_RECORDING_LENGTH) {
    return { error: 'This run is too long to draw. Use fewer tasks or faults.' };
  }
  try {
    return recordingSchema.parse(JSON.parse(answer as string));
  } catch {
    return {
      error:
        'The recording of this run makes no sense. Does the job change JavaScript’s built-in objects?',
    };
  }
}

import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Film, Recording } from '../film.js';
import type { Scenario } from '../scenario.js';
import { Pace } from './pace.js';
import { recordInSandbox } from './sandbox.js';

/** After a hidden tab or a stall, the film carries on where it was. */
const MAX_FRAME_MS = 250;

/** The recording of a run, and the place in it that is shown. */
export interface Player {
  /** The run, once it is recorded. */
  readonly film?: Film;
  /** How fast each part of it is shown. */
  readonly pace?: Pace;
  /** Why there is no film. */
  readonly error?: string;
  /** Whether a worker is running. Meanwhile time stands still. */
  readonly isRecording: boolean;
  /** Whether time passes. */
  readonly isPlaying: boolean;
  /** The virtual time that is shown. */
  readonly timeMs: number;
  /** How many times faster than its own pace the film plays. */
  readonly speed: number;
  /** Records a scenario, and then shows it from the same time on. */
  readonly record: (scenario: Scenario) => Promise<Recording | undefined>;
  /** Stops the worker, drops the film and goes back to the start. */
  readonly eject: () => void;
  /** Plays or pauses. */
  readonly setPlaying: (isPlaying: boolean) => void;
  /** Goes to a time. */
  readonly seek: (timeMs: number) => void;
  /** Sets {@link speed}. */
  readonly setSpeed: (speed: number) => void;
}

/** A {@link Player}, with no film at first. */
export function usePlayer(): Player {
  const [recording, setRecording] = useState<{ film?: Film; error?: string }>({});
  const [isRecording, setIsRecording] = useState(false);
  const [wantsToPlay, setPlaying] = useState(false);
  const [wantedMs, seek] = useState(0);
  const [speed, setSpeed] = useState(1);
  const worker = useRef<AbortController | undefined>(undefined);
  const { film, error } = recording;
  const pace = useMemo(() => film && new Pace(film), [film]);
  const timeMs = Math.min(wantedMs, film?.lengthMs ?? 0);
  const isPlaying = wantsToPlay && (isRecording || (film !== undefined && timeMs < film.lengthMs));

  useEffect(() => {
    if (!pace || !isPlaying || isRecording) return undefined;
    let latestMs = performance.now();
    let frame = requestAnimationFrame(function advance(nowMs) {
      const passedMs = speed * Math.max(0, Math.min(nowMs - latestMs, MAX_FRAME_MS));
      latestMs = nowMs;
      seek((filmMs) => pace.toFilm(pace.toWatch(filmMs) + passedMs));
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [pace, isPlaying, isRecording, speed]);
  useEffect(() => () => worker.current?.abort(), []);

  async function record(scenario: Scenario): Promise<Recording | undefined> {
    worker.current?.abort();
    worker.current = new AbortController();
    setIsRecording(true);
    const result = await recordInSandbox(scenario, worker.current.signal);
    if (!result) return undefined;
    setRecording(result);
    setIsRecording(false);
    return result;
  }

  function eject(): void {
    worker.current?.abort();
    setRecording({});
    setIsRecording(false);
    setPlaying(false);
    seek(0);
  }

  return {
    film,
    pace,
    error,
    isRecording,
    isPlaying,
    timeMs,
    speed,
    record,
    eject,
    setPlaying,
    seek,
    setSpeed,
  };
}

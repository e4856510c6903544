import type { JSX } from 'preact';
import { PHASES, type Phase } from '../recording.js';
import type { Player } from './use-player.js';
import { seconds } from './format.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];
const SLIDER_STEPS = 1000;
const ICONS = {
  Play: 'M4 2l10 6-10 6z',
  Replay: 'M4 2l10 6-10 6z',
  Pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  Step: 'M2 2l9 6-9 6zM11.500 2H14v12h-2.500z',
};

/** Play, pause, step, the speed, and two ways to jump: by phase and by time. */
export function Controls(props: {
  readonly player: Player;
  readonly phase?: Phase;
  readonly onPlay: () => void;
  readonly onStep: () => void;
}): JSX.Element {
  const { player, phase, onPlay, onStep } = props;
  const { recording, pace, timeMs, isPlaying, speed, seek } = player;
  const verb = isPlaying ? 'Pause' : recording && timeMs >= recording.lengthMs ? 'Replay' : 'Play';
  const stepMs = (pace?.watchLengthMs ?? 0) / SLIDER_STEPS;
  return (
    <div class="controls">
      <button class="primary play" onClick={isPlaying ? () => player.setPlaying(false) : onPlay}>
        <Icon name={verb} /> {verb}
      </button>
      <button onClick={onStep}>
        <Icon name="Step" /> Step
      </button>
      <select
        aria-label="Speed"
        value={speed}
        onChange={(event) => player.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <nav class="tabs" aria-label="Phases">
        {PHASES.map((name) => {
          const startMs = recording?.snapshots.find((snapshot) => snapshot.phase === name)?.atMs;
          return (
            <button
              key={name}
              disabled={startMs === undefined}
              aria-current={name === phase}
              onClick={() => seek(startMs!)}
            >
              {name[0]!.toUpperCase() + name.slice(1)}
            </button>
          );
        })}
      </nav>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={seconds(timeMs)}
        disabled={!pace}
        max={SLIDER_STEPS}
        value={pace ? Math.round(pace.toWatch(timeMs) / stepMs) : 0}
        onInput={({ currentTarget: { valueAsNumber: steps } }) =>
          seek(steps === SLIDER_STEPS ? recording!.lengthMs : pace!.toRecording(steps * stepMs))
        }
      />
      <span
        class="clock"
        title="Virtual time. It runs slowly while data moves, and fast during waits."
      >
        {seconds(timeMs)}
      </span>
    </div>
  );
}

function Icon({ name }: { name: keyof typeof ICONS }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { MAX_FAULT_MS, MAX_FAULTS, type Fault, type Scenario } from '../scenario.js';
import { Charts } from './charts.js';
import { Controls } from './controls.js';
import { FaultList } from './fault-list.js';
import { JobEditor } from './job-editor.js';
import { Narration } from './narration.js';
import { Output } from './output.js';
import { Settings } from './settings.js';
import { Share } from './share.js';
import { Stage, type Mischief } from './stage.js';
import { usePlayer } from './use-player.js';
import { lineOf } from './words.js';

/** A scenario, its run, and the means to change both. */
export function Playground(props: {
  readonly first: Scenario;
  readonly playsAtOnce: boolean;
}): JSX.Element {
  const [scenario, setScenario] = useState(props.first);
  const [notice, setNotice] = useState('');
  const theatre = useRef<HTMLDivElement>(null);
  const player = usePlayer();
  const { film, timeMs, isRecording } = player;
  const isAtEnd = film !== undefined && timeMs >= film.lengthMs;
  const scene = film?.scenes.findLast(({ atMs }) => atMs <= timeMs);
  const failure = film && 'error' in film.outcome ? film.outcome.error : undefined;

  useEffect(() => {
    void player.record(scenario);
    player.setPlaying(props.playsAtOnce);
  }, []);

  function edit(change: Partial<Scenario>): void {
    setScenario((old) => ({ ...old, ...change }));
    setNotice('');
    player.eject();
  }

  function play(): void {
    if (isAtEnd) player.seek(0);
    if (!film && !isRecording) void player.record(scenario);
    setNotice('');
    player.setPlaying(true);
  }

  async function step(): Promise<void> {
    player.setPlaying(false);
    if (player.pace) player.seek(player.pace.stopAfter(timeMs));
    else if (!isRecording) await player.record(scenario);
  }

  async function runFromStart(): Promise<void> {
    edit({});
    const recording = await player.record(scenario);
    if (!recording || 'error' in recording) return;
    player.setPlaying(true);
    const { outcome } = recording.film;
    // An error in the job is shown by the editor, so the reader stays there.
    if (!('error' in outcome && lineOf(outcome.error))) theatre.current!.scrollIntoView();
  }

  /** The past cannot depend on a later fault, so the new film takes over where the old one is. */
  function setFaults(faults: Fault[]): void {
    const next = { ...scenario, faults };
    setScenario(next);
    setNotice('');
    void player.record(next);
  }

  function inflict(mischief: Mischief): void {
    const fault = { atMs: Math.ceil(timeMs), ...mischief } as Fault;
    if (scenario.faults.length >= MAX_FAULTS || fault.atMs > MAX_FAULT_MS) {
      return setNotice(
        `A run takes up to ${MAX_FAULTS} faults, within ${MAX_FAULT_MS / 60_000} virtual minutes. Remove one first.`,
      );
    }
    // The stage does not show a fault until the run is recorded again, which invites a second click.
    if (isRecording && scenario.faults.some((old) => JSON.stringify(old) === JSON.stringify(fault)))
      return;
    setFaults([...scenario.faults, fault].sort((a, b) => a.atMs - b.atMs));
    player.seek(fault.atMs);
    if (isAtEnd) player.setPlaying(true);
  }

  function stop(): void {
    player.eject();
    setNotice('Stopped. If the job was caught in a loop, mend it and run it again.');
  }

  const workshop = useMemo(
    () => (
      <div class="workshop">
        <JobEditor
          source={scenario.job}
          error={player.error ?? (lineOf(failure) ? failure : undefined)}
          onChange={(job) => edit({ job })}
          onRun={() => void runFromStart()}
        />
        <Settings scenario={scenario} onChange={edit} onRun={() => void runFromStart()} />
      </div>
    ),
    [scenario, player.error, failure],
  );

  const charts = useMemo(() => film && <Charts key={film} film={film} />, [film]);

  return (
    <>
      <div class="theatre" ref={theatre}>
        <Controls player={player} phase={scene?.phase} onPlay={play} onStep={() => void step()} />
        <p class="caption" aria-hidden="true">
          {(timeMs > 0 && film?.notes.findLast(({ atMs }) => atMs <= timeMs)?.what) ||
            'Press Play to follow one job through a real cluster, simulated in this tab.'}
        </p>
        <Stage film={film} scene={scene} timeMs={timeMs} onMischief={inflict} />
        <div class="aside">
          {player.error && <pre class="problem">{player.error}</pre>}
          {scene?.phase === 'done' && <Output outcome={film!.outcome} />}
          <Narration notes={film?.notes} timeMs={timeMs} isPlaying={player.isPlaying} />
        </div>
        <div class="toolbar afterword">
          <FaultList faults={scenario.faults} onChange={setFaults} />
          <Share scenario={scenario} />
        </div>
      </div>
      {workshop}
      {charts}
      <div class="toast" role="status">
        {isRecording ? (
          <p class="busy">
            Simulating… <button onClick={stop}>Stop</button>
          </p>
        ) : (
          notice && <p>{notice}</p>
        )}
      </div>
    </>
  );
}

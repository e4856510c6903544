import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { MAX_FAULT_MS, MAX_FAULTS, type Fault, type Scenario } from '../scenario.js';
import type { FaultRequest } from './cards.js';
import { Charts } from './charts.js';
import { Controls } from './controls.js';
import { FaultList } from './fault-list.js';
import { JobEditor } from './job-editor.js';
import { Narration } from './narration.js';
import { Output } from './output.js';
import { Settings } from './settings.js';
import { Share } from './share.js';
import { ClusterView } from './cluster-view.js';
import { usePlayer } from './use-player.js';
import { lineOf } from './format.js';

/** A scenario, its run, and the controls that change both. */
export function Playground(props: {
  readonly first: Scenario;
  readonly playsAtOnce: boolean;
}): JSX.Element {
  const [scenario, setScenario] = useState(props.first);
  const [notice, setNotice] = useState('');
  const playerElement = useRef<HTMLDivElement>(null);
  const player = usePlayer();
  const { recording, timeMs, isRecording } = player;
  const isAtEnd = recording !== undefined && timeMs >= recording.lengthMs;
  const snapshot = recording?.snapshots.findLast(({ atMs }) => atMs <= timeMs);
  const failure = recording && 'error' in recording.outcome ? recording.outcome.error : undefined;

  useEffect(() => {
    void player.record(scenario);
    player.setPlaying(props.playsAtOnce);
  }, []);

  function edit(change: Partial<Scenario>): void {
    setScenario((old) => ({ ...old, ...change }));
    setNotice('');
    player.reset();
  }

  function play(): void {
    if (isAtEnd) player.seek(0);
    if (!recording && !isRecording) void player.record(scenario);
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
    const result = await player.record(scenario);
    if (!result || 'error' in result) return;
    player.setPlaying(true);
    const { outcome } = result.recording;
    // An error in the job is shown by the editor, so the page does not scroll away.
    if (!('error' in outcome && lineOf(outcome.error))) playerElement.current!.scrollIntoView();
  }

  /** The past cannot depend on a later fault, so the new recording continues from the same time. */
  function setFaults(faults: Fault[]): void {
    const next = { ...scenario, faults };
    setScenario(next);
    setNotice('');
    void player.record(next);
  }

  function injectFault(request: FaultRequest): void {
    const fault = { atMs: Math.ceil(timeMs), ...request } as Fault;
    if (scenario.faults.length >= MAX_FAULTS || fault.atMs > MAX_FAULT_MS) {
      return setNotice(
        `A run takes up to ${MAX_FAULTS} faults, within ${MAX_FAULT_MS / 60_000} virtual minutes. Remove one first.`,
      );
    }
    // The cluster view does not show a fault until the run is recorded again, so users may click twice.
    if (isRecording && scenario.faults.some((old) => JSON.stringify(old) === JSON.stringify(fault)))
      return;
    setFaults([...scenario.faults, fault].sort((a, b) => a.atMs - b.atMs));
    player.seek(fault.atMs);
    if (isAtEnd) player.setPlaying(true);
  }

  function stop(): void {
    player.reset();
    setNotice('Stopped. If the job was caught in a loop, fix it and run it again.');
  }

  const inputs = useMemo(
    () => (
      <div class="inputs">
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

  const charts = useMemo(
    () => recording && <Charts key={recording} recording={recording} />,
    [recording],
  );

  return (
    <>
      <div class="player" ref={playerElement}>
        <Controls
          player={player}
          phase={snapshot?.phase}
          onPlay={play}
          onStep={() => void step()}
        />
        <p class="caption" aria-hidden="true">
          {(timeMs > 0 && recording?.notes.findLast(({ atMs }) => atMs <= timeMs)?.what) ||
            'Press Play to follow one job through a real cluster, simulated in this tab.'}
        </p>
        <ClusterView
          recording={recording}
          snapshot={snapshot}
          timeMs={timeMs}
          onFault={injectFault}
        />
        <div class="aside">
          {player.error && <pre class="problem">{player.error}</pre>}
          {snapshot?.phase === 'done' && <Output outcome={recording!.outcome} />}
          <Narration notes={recording?.notes} timeMs={timeMs} isPlaying={player.isPlaying} />
        </div>
        <div class="toolbar player-footer">
          <FaultList faults={scenario.faults} onChange={setFaults} />
          <Share scenario={scenario} />
        </div>
      </div>
      {inputs}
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

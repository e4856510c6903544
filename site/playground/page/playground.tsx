import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { possibleFaults } from '../faults.js';
import { MAX_FAULT_MS, MAX_FAULTS, type Fault } from '../scenario.js';
import type { FaultRequest } from './cards.js';
import { Charts } from './charts.js';
import { ClusterView } from './cluster-view.js';
import { Controls } from './controls.js';
import { Inspector, type Subject } from './data/inspector.js';
import { Lesson } from './data/lesson.js';
import { FaultList } from './fault-list.js';
import { lineOf } from './format.js';
import { Inputs } from './inputs.js';
import { Narration } from './narration.js';
import { Output } from './output.js';
import { PartEditor } from './part-editor.js';
import { Share } from './share.js';
import { Toast, type Notice } from './toast.js';
import { usePlayer } from './use-player.js';
import { useWorkspace } from './use-workspace.js';
import { withChange, type Workspace } from './workspace.js';

/** A scenario, its run, and the controls that change both. */
export function Playground(props: {
  /** The end of the address, under which the work is saved. */
  readonly fragment: string;
  readonly first: Workspace;
  readonly playsAtOnce: boolean;
}): JSX.Element {
  const { workspace, isSaved, update } = useWorkspace(props.fragment, props.first, () => {
    player.reset();
    setNotice({ text: 'This is your work as you changed it in another tab.' });
  });
  const { scenario } = workspace;
  const [notice, setNotice] = useState<Notice>();
  const [subject, setSubject] = useState<Subject>();
  const playerElement = useRef<HTMLDivElement>(null);
  const player = usePlayer();
  const { recording, timeMs, isRecording, log, runs } = player;
  const isAtEnd = recording !== undefined && timeMs >= recording.lengthMs;
  const snapshot = recording?.snapshots.findLast(({ atMs }) => atMs <= timeMs);
  const stage = snapshot?.stage ?? 0;
  const failure = recording && 'error' in recording.outcome ? recording.outcome.error : undefined;
  const codeError = player.error ?? (lineOf(failure) ? failure : undefined);
  const isPartError = scenario.part && codeError?.includes(`${scenario.part.port}.ts`);

  useEffect(() => {
    void player.record(scenario);
    player.setPlaying(props.playsAtOnce);
  }, []);

  const focusPlay = (): void =>
    playerElement.current!.querySelector<HTMLElement>('.play')!.focus({ preventScroll: true });

  function edit(change: (old: Workspace) => Workspace, undoable?: string, changesRun = true): void {
    let before = workspace;
    update((old) => change((before = old)));
    setNotice(
      undoable
        ? { text: undoable, undo: () => edit(() => before, undefined, changesRun) }
        : undefined,
    );
    if (changesRun) player.reset();
  }

  function play(): void {
    if (isAtEnd) player.seek(0);
    if (!recording && !isRecording) void player.record(scenario);
    setNotice(undefined);
    player.setPlaying(true);
  }

  async function step(): Promise<void> {
    player.setPlaying(false);
    if (player.pace) player.seek(player.pace.stopAfter(timeMs));
    else if (!isRecording) await player.record(scenario);
  }

  async function runFromStart(): Promise<void> {
    setNotice(undefined);
    player.reset();
    const result = await player.record(update((old) => old).scenario);
    if (!result || 'error' in result) return;
    const { outcome } = result.recording;
    // An error in the job is shown by the editor, so the page and the focus stay there.
    if ('error' in outcome && lineOf(outcome.error)) return;
    player.setPlaying(true);
    playerElement.current!.scrollIntoView();
    // The editor keeps the focus, so that the student can type on.
    if (!document.activeElement?.closest('.editor')) focusPlay();
  }

  /** The past cannot depend on a later fault, so the new recording continues from the same time. */
  function setFaults(faults: readonly Fault[]): void {
    const next = update((old) => ({
      ...withChange(old, { faults: possibleFaults(faults) }),
      setAside: faults === old.setAside ? [] : old.setAside,
    }));
    setNotice(undefined);
    void player.record(next.scenario);
  }

  function injectFault(request: FaultRequest): void {
    const fault = { atMs: Math.ceil(timeMs), ...request } as Fault;
    if (scenario.faults.length >= MAX_FAULTS || fault.atMs > MAX_FAULT_MS) {
      return setNotice({
        text: `A run takes up to ${MAX_FAULTS} faults, within ${MAX_FAULT_MS / 60_000} virtual minutes. Remove one first.`,
      });
    }
    setFaults([...scenario.faults, fault]);
    player.seek(fault.atMs);
    if (isAtEnd) player.setPlaying(true);
  }

  function stop(): void {
    player.reset();
    setNotice({ text: 'Stopped.' });
  }

  function inspect(next: Subject): void {
    player.setPlaying(false);
    setSubject(next);
  }

  const inputs = useMemo(
    () => (
      <Inputs
        workspace={workspace}
        error={isPartError ? undefined : codeError}
        log={log}
        onEdit={edit}
        onRun={() => void runFromStart()}
      />
    ),
    [workspace, codeError, log],
  );
  const charts = useMemo(
    () => runs.length > 0 && <Charts runs={runs} isCurrent={recording !== undefined} />,
    [runs, recording],
  );
  const partEditor = useMemo(
    () => (
      <PartEditor
        workspace={workspace}
        error={isPartError ? codeError : undefined}
        onEdit={edit}
        onRun={() => void runFromStart()}
      />
    ),
    [workspace, codeError],
  );
  const isDone = snapshot?.phase === 'done';
  // The output gets most of the room, until a later fault gives the narration more to tell.
  const doneMs = recording?.snapshots.find(({ phase }) => phase === 'done')?.atMs ?? Infinity;
  const isRecovering = scenario.faults.some(({ atMs }) => doneMs <= atMs && atMs <= timeMs);

  return (
    <>
      {!isSaved && (
        <p class="problem" role="alert">
          This browser will not store your work. Copy a link to this run before you leave.
        </p>
      )}
      <div class={isDone && !isRecovering ? 'player done' : 'player'} ref={playerElement}>
        <Controls
          player={player}
          phase={snapshot?.phase}
          onPlay={play}
          onStep={() => void step()}
        />
        <Lesson data={recording?.data} phase={snapshot?.phase} stage={stage} onOpen={inspect} />
        <p class="caption" aria-hidden="true">
          {(timeMs > 0 && recording?.notes.findLast(({ atMs }) => atMs <= timeMs)?.what) ||
            'Press Play to follow one job through a real cluster, simulated in this tab.'}
        </p>
        <ClusterView {...{ recording, snapshot, timeMs }} onFault={injectFault} onOpen={inspect} />
        <div class="aside">
          {codeError && !isDone && <pre class="problem">{codeError}</pre>}
          {isDone && <Output outcome={recording!.outcome} onOpen={inspect} />}
          <Narration notes={recording?.notes} timeMs={timeMs} isPlaying={player.isPlaying} />
        </div>
        <div class="toolbar player-footer">
          <FaultList faults={scenario.faults} setAside={workspace.setAside} onChange={setFaults} />
          <Share scenario={scenario} />
        </div>
      </div>
      {inputs}
      {charts}
      {partEditor}
      {recording && subject && <Inspector {...{ recording, subject, stage }} onOpen={setSubject} />}
      <Toast {...{ isRecording, notice }} onStop={stop} onNoFocus={focusPlay} />
    </>
  );
}

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PORTS, type Part } from '../scenario.js';
import { CodeEditor } from './code-editor.js';
import { STARTERS } from './examples.js';
import { Grades, useGrader } from './grades.js';
import { Printed } from './printed.js';
import { withPart, type Workspace } from './workspace.js';

/** A scheduler, a placement or a coordinator to edit, to grade and to run the cluster on. */
export function PartEditor(props: {
  readonly workspace: Workspace;
  /** Why the part failed in the last run. */
  readonly error?: string;
  /** `undoable` says what was replaced. `changesRun` is false for a part that the cluster does not use. */
  readonly onEdit: (
    change: (old: Workspace) => Workspace,
    undoable: string | undefined,
    changesRun: boolean,
  ) => void;
  readonly onRun: () => void;
}): JSX.Element {
  const { workspace, onEdit, onRun } = props;
  const [port, setPort] = useState<Part['port']>(workspace.scenario.part?.port ?? 'scheduler');
  const source = workspace.parts[port] ?? STARTERS[port];
  const isUsed = workspace.scenario.part?.port === port;
  const grader = useGrader();
  const report = grader.report?.part.port === port ? grader.report : undefined;
  const isCurrent = report?.part.source === source;
  const error = (isCurrent ? report.error : undefined) ?? (isUsed ? props.error : undefined);
  const grade = (): void => grader.grade({ port, source });
  const save = (next: string, use = isUsed, undoable?: string): void =>
    onEdit((old) => withPart(old, { port, source: next }, use), undoable, use || isUsed);
  return (
    <section class="inputs part" aria-labelledby="part">
      <div>
        <div class="toolbar heading">
          <h2 id="part">Your own</h2>
          <select
            aria-label="Part"
            value={port}
            onChange={(event) => setPort(event.currentTarget.value as Part['port'])}
          >
            {PORTS.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
          <button onClick={() => save(STARTERS[port], isUsed, `The ${port} is the starter again.`)}>
            Start over
          </button>
          <button class="primary" onClick={grade} title="Ctrl+Enter">
            Grade it
          </button>
        </div>
        <CodeEditor
          key={port}
          label={`Your ${port}`}
          {...{ source, error }}
          onChange={(next) => save(next)}
          onRun={grade}
        />
        <Printed lines={report?.log} />
        <div class="toolbar heading">
          <label>
            <input
              type="checkbox"
              checked={isUsed}
              onChange={({ currentTarget }) => save(source, currentTarget.checked)}
            />{' '}
            The cluster uses this {port}
          </label>
          <button
            onClick={() => {
              save(source, true);
              onRun();
            }}
          >
            Run the job on it
          </button>
        </div>
      </div>
      <Grades {...{ port, report, isCurrent }} />
    </section>
  );
}

import { messageOf } from '@howdah/contracts';
import { size } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { MAX_JOB_BYTES, sizeOf, type Scenario } from '../scenario.js';
import { readText } from '../text.js';
import { EXAMPLES } from './examples.js';
import { JobEditor } from './job-editor.js';
import { Settings } from './settings.js';
import { TextField } from './text-field.js';
import { useDroppedFiles } from './use-dropped-files.js';
import {
  textNames,
  withChange,
  withJob,
  withJobFile,
  withText,
  withTextFile,
  type Workspace,
} from './workspace.js';

const JOB_FILE_NAME = /\.[cm]?[jt]s$/i;

/** The job, the text and the settings, and the files that replace them. */
export function Inputs(props: {
  readonly workspace: Workspace;
  readonly error?: string;
  readonly log?: readonly string[];
  /** `undoable` says what was replaced, if the student should be offered it back. */
  readonly onEdit: (change: (old: Workspace) => Workspace, undoable?: string) => void;
  readonly onRun: () => void;
}): JSX.Element {
  const { workspace, error, log, onEdit, onRun } = props;
  const [problem, setProblem] = useState('');
  const root = useRef<HTMLDivElement>(null);

  function change(fields: Partial<Scenario>, undoable?: string): void {
    setProblem('');
    onEdit((old) => withChange(old, fields), undoable);
  }

  async function open(file: File, isJob: boolean): Promise<void> {
    try {
      const text = await readText(file);
      if (isJob && sizeOf(text) > MAX_JOB_BYTES) {
        return setProblem(
          `${file.name} is over the limit of ${size(MAX_JOB_BYTES)} for a job. Run it with the howdah command.`,
        );
      }
      setProblem('');
      const withFile = isJob ? withJobFile : withTextFile;
      onEdit(
        (old) => withFile(old, file.name, text),
        `${file.name} is now the ${isJob ? 'job' : 'text'}.`,
      );
    } catch (cause) {
      setProblem(messageOf(cause));
    }
  }

  useDroppedFiles((files) => {
    root.current!.scrollIntoView({ block: 'nearest' });
    const [file] = files;
    if (files.length > 1) setProblem('Drop one file at a time.');
    else if (file) void open(file, JOB_FILE_NAME.test(file.name));
  });

  return (
    <div class="inputs" ref={root}>
      <JobEditor
        {...{ workspace, error, log, onRun }}
        onChange={(job) =>
          change(
            { job },
            job === EXAMPLES[workspace.name] ? 'The job is the example again.' : undefined,
          )
        }
        onPick={(name) => onEdit((old) => withJob(old, name))}
      />
      <div>
        <TextField
          text={workspace.scenario.text}
          name={workspace.textName}
          names={textNames(workspace)}
          onPick={(name) => onEdit((old) => withText(old, name))}
          problem={problem}
          onChange={(text) => change({ text })}
          onFile={(file) => void open(file, false)}
          onProblem={setProblem}
        />
        <Settings scenario={workspace.scenario} onChange={change} onRun={onRun} />
      </div>
    </div>
  );
}

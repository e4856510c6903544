import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { JobData, MapData } from '../../data.js';
import type { Recording } from '../../recording.js';
import { colorClassOf } from '../format.js';
import { Download } from './download.js';
import { KeyPath } from './key-path.js';
import { CallRow, Pairs, Some, type Follow } from './pairs.js';

/** What is open: a key, a block such as `B0`, a task such as `M1` or `R0`, or a part file. */
export interface Subject {
  readonly kind: 'key' | 'block' | 'task' | 'file';
  readonly name: string;
}

interface InspectorProps {
  readonly recording: Recording;
  readonly subject: Subject;
  /** Which job of a chain to show. */
  readonly stage: number;
  /** Opens something else, or with nothing closes the dialog. */
  readonly onOpen: (subject?: Subject) => void;
}

/** A dialog with the contents of any block, map output, partition or part file of the run. */
export function Inspector(props: InspectorProps): JSX.Element {
  const { recording, subject, onOpen } = props;
  const { blocks, jobs, isCut } = recording.data;
  const [stage, setStage] = useState(Math.min(props.stage, jobs.length - 1));
  const { maps, reduces } = jobs[stage]!;
  const dialog = useRef<HTMLDialogElement>(null);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  // The pair that was clicked is gone, and the focus would go with it.
  useLayoutEffect(() => void (subject.kind === 'key' && field.current!.focus()), [subject]);
  const files = 'files' in recording.outcome ? recording.outcome.files : [];
  const subjects: Subject[] = [
    ...blocks.map((_, number) => ({ kind: 'block' as const, name: `B${number}` })),
    ...maps.map(({ number }) => ({ kind: 'task' as const, name: `M${number}` })),
    ...reduces.map(({ number }) => ({ kind: 'task' as const, name: `R${number}` })),
    ...files.map(({ name }) => ({ kind: 'file' as const, name })),
  ];
  return (
    <dialog class="inspector" aria-labelledby="inspector" ref={dialog} onClose={() => onOpen()}>
      <div class="toolbar heading">
        <h2 id="inspector">This run’s data</h2>
        {jobs.length > 1 && (
          <select
            aria-label="Job of the chain"
            value={stage}
            onChange={({ currentTarget }) => setStage(Number(currentTarget.value))}
          >
            {jobs.map((_, index) => (
              <option value={index}>
                Job {index + 1} of {jobs.length}
              </option>
            ))}
          </select>
        )}
        <label>
          Follow the key{' '}
          <input
            ref={field}
            size={12}
            autocapitalize="off"
            value={subject.kind === 'key' ? subject.name : ''}
            onInput={({ currentTarget }) => onOpen({ kind: 'key', name: currentTarget.value })}
          />
        </label>
        <button onClick={() => dialog.current!.close()}>Close</button>
      </div>
      <nav class="tabs" aria-label="Blocks, tasks and files">
        {subjects.map((each) => (
          <button
            aria-current={each.kind === subject.kind && each.name === subject.name}
            onClick={() => onOpen(each)}
          >
            {each.name}
          </button>
        ))}
      </nav>
      {isCut && (
        <p class="warn">This run has too many pairs to keep. The later ones are missing here.</p>
      )}
      <div class="contents" key={subject} tabindex={0}>
        <Contents {...props} stage={stage} />
      </div>
    </dialog>
  );
}

function Contents({
  recording,
  subject: { kind, name },
  stage,
  onOpen,
}: InspectorProps): JSX.Element {
  const { data, outcome } = recording;
  const job = data.jobs[stage]!;
  const onFollow: Follow = (key) => onOpen({ kind: 'key', name: key });
  const number = Number(name.slice(1));
  if (kind === 'key') {
    const files = 'files' in outcome && job === data.jobs.at(-1) ? outcome.files : [];
    return <KeyPath word={name} {...{ job, files, onFollow }} />;
  }
  if (kind === 'block') {
    return (
      <>
        <p>
          A block is cut at a byte, even inside a word. The map that has a line’s start reads all of
          that line.
        </p>
        <pre>{data.blocks[number]}</pre>
      </>
    );
  }
  const file = 'files' in outcome && outcome.files.find((each) => each.name === name);
  if (file) {
    return (
      <>
        <p>
          {'isCut' in outcome && outcome.isCut ? (
            'The output is too long to show in full.'
          ) : (
            <Download {...file} label={`Download ${name}`} />
          )}
        </p>
        <pre>{file.text}</pre>
      </>
    );
  }
  const map = name.startsWith('M') && job.maps.find((each) => each.number === number);
  if (map) return <MapContents {...{ map, job, onFollow }} />;
  const reduce = name.startsWith('R') && job.reduces.find((each) => each.number === number);
  if (!reduce)
    return (
      <p>
        No pairs of {name} were recorded: it had no input, never succeeded, or was an object with a{' '}
        <code>run</code> method.
      </p>
    );
  return (
    <div class={colorClassOf(number)}>
      <h3>Each key of partition {number} with its values, and what reduce made of them</h3>
      <Some items={reduce.calls} draw={(call) => <CallRow {...{ call, onFollow }} />} />
    </div>
  );
}

function MapContents({
  map,
  job,
  onFollow,
}: {
  map: MapData;
  job: JobData;
  onFollow: Follow;
}): JSX.Element {
  return (
    <>
      <h3>
        Each {map.block === undefined ? 'record' : `line of B${map.block}`}, and what map made of it
      </h3>
      <Some items={map.calls} draw={(call) => <CallRow {...{ call, onFollow }} />} />
      {map.partitions.map(({ number, pairs }) => (
        <div class={`partition ${colorClassOf(number)}`}>
          <h3>
            Partition {number}, for R{number}: sorted{job.hasCombiner && ' and combined'}
          </h3>
          <div class="pairs">
            <Pairs {...{ pairs, onFollow }} />
          </div>
        </div>
      ))}
    </>
  );
}

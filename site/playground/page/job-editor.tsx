import { size } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_JOB_BYTES, sizeOf } from '../scenario.js';
import { Code } from './code.js';
import { EXAMPLES } from './examples.js';
import { lineOf } from './format.js';

/** The job file: a plain text area, laid over the same text in colour. */
export function JobEditor(props: {
  readonly source: string;
  /** Why the job did not compile or run. */
  readonly error?: string;
  readonly onChange: (source: string) => void;
  readonly onRun: () => void;
}): JSX.Element {
  const { source, onChange, onRun } = props;
  const [sizeError, setSizeError] = useState<string>();
  const error = sizeError ?? props.error;
  const example = Object.keys(EXAMPLES).find((name) => EXAMPLES[name] === source);
  function change(next: string, field?: HTMLTextAreaElement): void {
    const fits = sizeOf(next) <= MAX_JOB_BYTES;
    setSizeError(
      fits
        ? undefined
        : `That would make the job longer than ${size(MAX_JOB_BYTES)}, so it is left as it was.`,
    );
    if (fits) onChange(next);
    else if (field) field.value = source;
  }
  return (
    <section aria-labelledby="job">
      <div class="toolbar heading">
        <h2 id="job">The job</h2>
        <select
          aria-label="Example"
          value={example ?? ''}
          onChange={(event) => change(EXAMPLES[event.currentTarget.value]!)}
        >
          {!example && <option value="">Your own</option>}
          {Object.keys(EXAMPLES).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button class="primary" onClick={onRun} title="Ctrl+Enter">
          Run the job
        </button>
      </div>
      <div class="editor">
        <div aria-hidden="true">
          <Code source={source} badLine={lineOf(error)} />
        </div>
        <textarea
          aria-label="Job file"
          value={source}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          onInput={({ currentTarget }) => change(currentTarget.value, currentTarget)}
          onKeyDown={({ key, ctrlKey, metaKey }) =>
            key === 'Enter' && (ctrlKey || metaKey) && onRun()
          }
        />
      </div>
      {error && (
        <pre class="problem" role="alert">
          {error}
        </pre>
      )}
      <p class="hint">
        TypeScript or JavaScript. Saved as <code>job.ts</code>, it runs unchanged with{' '}
        <code>howdah run job.ts text.txt output</code>.
      </p>
    </section>
  );
}

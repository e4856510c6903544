import { messageOf } from '@howdah/contracts';
import { size } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { MAX_TEXT_BYTES, sizeOf } from '../scenario.js';
import { cleanText } from '../text.js';

/** The job's input, which can be typed, pasted, dropped or opened. */
export function TextField(props: {
  readonly text: string;
  readonly name: string;
  /** The names of this text and of those that files have replaced. */
  readonly names: readonly string[];
  readonly onPick: (name: string) => void;
  /** Why the last text or file was refused. */
  readonly problem: string;
  readonly onChange: (text: string) => void;
  readonly onFile: (file: File) => void;
  readonly onProblem: (problem: string) => void;
}): JSX.Element {
  const { text, name, names, onPick, problem, onChange, onFile, onProblem } = props;

  function type(field: HTMLTextAreaElement): void {
    try {
      onChange(cleanText(field.value));
    } catch (error) {
      field.value = text;
      onProblem(messageOf(error));
    }
  }

  return (
    <section aria-labelledby="text">
      <div class="toolbar heading">
        <h2 id="text">The text</h2>
        {names.length > 1 && (
          <select
            aria-label="Which text"
            value={name}
            onChange={({ currentTarget }) => onPick(currentTarget.value)}
          >
            {names.map((each) => (
              <option key={each} value={each}>
                {each}
              </option>
            ))}
          </select>
        )}
        <label class="file">
          Open a file
          <input
            type="file"
            onChange={({ currentTarget }) => {
              if (currentTarget.files?.[0]) onFile(currentTarget.files[0]);
              // Otherwise the same file could not be chosen again after it is fixed.
              currentTarget.value = '';
            }}
          />
        </label>
      </div>
      <textarea
        class="text"
        aria-label="Input text"
        value={text}
        spellcheck={false}
        onInput={({ currentTarget }) => type(currentTarget)}
      />
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <p class="hint">
        Type, paste or drop a UTF-8 file: {size(sizeOf(text))} of at most {size(MAX_TEXT_BYTES)}. It
        stays in this browser.
      </p>
    </section>
  );
}

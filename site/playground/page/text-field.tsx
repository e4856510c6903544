import { messageOf } from '@howdah/contracts';
import { size } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { MAX_TEXT_BYTES, sizeOf } from '../scenario.js';
import { cleanText, readText } from '../text.js';

/** The job's input, which can be typed, pasted, dropped or opened. */
export function TextField(props: {
  readonly text: string;
  readonly onChange: (text: string) => void;
}): JSX.Element {
  const { text, onChange } = props;
  const [problem, setProblem] = useState('');
  const section = useRef<HTMLElement>(null);

  // A file may be dropped anywhere, or the browser would leave the page, and the user's job, for it.
  useEffect(() => {
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type !== 'drop') return;
      open(event.dataTransfer.files);
      section.current!.scrollIntoView({ block: 'nearest' });
    };
    const done = new AbortController();
    addEventListener('dragover', take, { signal: done.signal });
    addEventListener('drop', take, { signal: done.signal });
    return () => done.abort();
  });

  function open(files: FileList | null): void {
    if (!files?.[0]) return;
    if (files.length > 1) return setProblem('Drop one file at a time.');
    readText(files[0]).then(accept, (error: unknown) => setProblem(messageOf(error)));
  }

  function type(field: HTMLTextAreaElement): void {
    try {
      accept(cleanText(field.value));
    } catch (error) {
      field.value = text;
      setProblem(messageOf(error));
    }
  }

  function accept(next: string): void {
    setProblem('');
    onChange(next);
  }

  return (
    <section aria-labelledby="text" ref={section}>
      <div class="toolbar heading">
        <h2 id="text">The text</h2>
        <label class="file">
          Open a file
          <input
            type="file"
            onChange={({ currentTarget }) => {
              open(currentTarget.files);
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
        stays in this tab.
      </p>
    </section>
  );
}

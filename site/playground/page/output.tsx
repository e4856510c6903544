import type { JSX } from 'preact';
import type { Outcome } from '../recording.js';
import { colorClassOf } from './format.js';

/** The files that the job wrote, or why it wrote none. */
export function Output({ outcome }: { readonly outcome: Outcome }): JSX.Element {
  return (
    <section class="sheet output" aria-labelledby="output">
      <h2 id="output">Output</h2>
      {'error' in outcome ? (
        <pre class="problem">{outcome.error}</pre>
      ) : (
        <div class="files" tabindex={0}>
          {outcome.files.map(({ name, text }, index) => (
            <div key={name} class={colorClassOf(index)}>
              <h3>{name}</h3>
              {text ? (
                <pre>{text}</pre>
              ) : (
                <p class="faint">{outcome.isCut ? 'Not shown' : 'Empty'}</p>
              )}
            </div>
          ))}
          {outcome.files.length === 0 && <p class="faint">The job wrote no files.</p>}
        </div>
      )}
      {'isCut' in outcome && outcome.isCut && (
        <p class="warn">The output is too long to show in full. This is its start.</p>
      )}
    </section>
  );
}

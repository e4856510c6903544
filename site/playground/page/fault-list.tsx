import type { JSX } from 'preact';
import type { Fault } from '../scenario.js';
import { seconds } from './format.js';

/** The faults of a run, each with a button that removes it. */
export function FaultList(props: {
  readonly faults: readonly Fault[];
  readonly onChange: (faults: Fault[]) => void;
}): JSX.Element {
  const { faults, onChange } = props;
  if (faults.length === 0)
    return (
      <span class="faults faint">No faults yet. Those that you cause become part of the run.</span>
    );
  return (
    <ul class="faults" aria-label="Faults">
      {faults.map((fault, index) => {
        const target = fault.action === 'corrupt' ? `${fault.block} on ${fault.host}` : fault.host;
        const description = `${fault.action} ${target} at ${seconds(fault.atMs)}`;
        return (
          <li key={index}>
            {description}
            <button
              aria-label={`Undo: ${description}`}
              onClick={() => onChange(faults.toSpliced(index, 1))}
            >
              ×
            </button>
          </li>
        );
      })}
    </ul>
  );
}

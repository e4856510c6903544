import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { oneLine, wholeNumber } from '../trace/model/format.js';

const MAX_OPTIONS = 200;
const FEW = 12;

/** One of the things that a {@link Chooser} offers. */
export interface Choice {
  readonly id: string;
  readonly label: string;
}

/** A list to choose from. A long one shows only its start, and has a filter to reach the rest. */
export function Chooser(props: {
  readonly name: string;
  readonly choices: readonly Choice[];
  readonly chosen: string;
  readonly onChoose: (id: string) => void;
}): JSX.Element {
  const { name, choices, chosen, onChoose } = props;
  const [filter, setFilter] = useState('');
  const matches = useMemo(
    () => choices.filter(({ label }) => label.toLowerCase().includes(filter.toLowerCase())),
    [choices, filter],
  );
  const shown = new Set(matches.slice(0, MAX_OPTIONS));
  const hidden = matches.length - shown.size;
  const current = choices.filter((choice) => choice.id === chosen && !shown.has(choice));
  return (
    <>
      <select aria-label={name} value={chosen} onChange={(e) => onChoose(e.currentTarget.value)}>
        {[...current, ...shown].map(({ id, label }) => (
          <option key={id} value={id}>
            {oneLine(label, 80)}
          </option>
        ))}
        {hidden > 0 && <option disabled>and {wholeNumber(hidden)} more: use the filter</option>}
      </select>
      {choices.length > FEW && (
        <input
          type="search"
          size={14}
          aria-label={`Filter: ${name}`}
          placeholder={`Filter ${wholeNumber(choices.length)}`}
          onInput={(e) => setFilter(e.currentTarget.value)}
        />
      )}
    </>
  );
}

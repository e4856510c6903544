import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { inputText, type Call, type Pair } from '../../data.js';

const PAGE = 200;

/** Is called with the key of a pair that was clicked. */
export type Follow = (key: string) => void;

/** Draws the first of `items`, and more on request. */
export function Some<T>(props: {
  readonly items: readonly T[];
  readonly draw: (item: T) => JSX.Element;
}): JSX.Element {
  const [most, setMost] = useState(PAGE);
  const left = props.items.length - most;
  return (
    <>
      {props.items.slice(0, most).map(props.draw)}
      {left > 0 && <button onClick={() => setMost(5 * most)}>Show more ({left} left)</button>}
    </>
  );
}

/** Pairs such as `(the, 1)`, each a button that follows its key. Those with the key `marked` stand out. */
export function Pairs(props: {
  readonly pairs: readonly Pair[];
  readonly marked?: string;
  readonly onFollow: Follow;
}): JSX.Element {
  const { pairs, marked, onFollow } = props;
  if (pairs.length === 0) return <span class="faint">no pairs</span>;
  const draw = ([key, value]: Pair): JSX.Element => (
    <button
      class={key === marked ? 'pair marked' : 'pair'}
      title="Follow this key"
      onClick={() => onFollow(key)}
    >
      ({key}, {value})
    </button>
  );
  return <Some items={pairs} draw={draw} />;
}

/** One call of the job's code: what it was given, an arrow, and what it emitted. */
export function CallRow(props: {
  readonly call: Call;
  readonly marked?: string;
  readonly onFollow: Follow;
}): JSX.Element {
  const { call, marked, onFollow } = props;
  const values = call.values.slice(0, PAGE).join(', ') + (call.values.length > PAGE ? ', …' : '');
  return (
    <div class="call">
      <code>{inputText(call, values)}</code>
      <span class="arrow">→</span>
      <span class="pairs">
        <Pairs pairs={call.pairs} {...{ marked, onFollow }} />
      </span>
    </div>
  );
}

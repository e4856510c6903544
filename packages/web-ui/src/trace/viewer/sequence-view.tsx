import type { HowdahEvent } from '@howdah/contracts';
import type { ComponentChildren, JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import { Chooser } from '../../ui/chooser.js';
import { Pager } from '../../ui/pager.js';
import { toMermaid } from '../export/mermaid.js';
import { explainEvent } from '../model/explain.js';
import {
  findSequences,
  defaultSequence,
  summaryOf,
  NO_SEQUENCE_MESSAGES,
} from '../sequences/find.js';
import { slidesOf, type Sequence, type SequenceKind } from '../sequences/sequence.js';
import { BlockLabels } from '../views/block-labels.js';
import { Figure } from '../views/figure.js';
import { SequenceDiagram } from '../views/sequence-diagram.js';
import { Copyable } from './copyable.js';

/** The diagrams of one protocol, one at a time. */
export function SequenceView(props: {
  readonly events: readonly HowdahEvent[];
  readonly kind: SequenceKind;
  /** Opens on the first diagram whose title has this text, such as a file's name. */
  readonly about?: string;
}): JSX.Element {
  const { events, kind, about } = props;
  const blockLabels = useContext(BlockLabels);
  const { sequences, choices, first } = useMemo(() => {
    const sequences = findSequences(events, kind, blockLabels);
    const choices = sequences.map((one) => ({ id: one.id, label: `${one.id}: ${summaryOf(one)}` }));
    const asked = sequences.find(({ title }) => about && title.includes(about));
    return { sequences, choices, first: asked ?? defaultSequence(sequences) };
  }, [events, kind, about, blockLabels]);
  const [chosen, choose] = useState<string>();
  const sequence = sequences.find(({ id }) => id === chosen) ?? first;
  if (!sequence) return <p class="faint">{NO_SEQUENCE_MESSAGES[kind]}</p>;
  return (
    <>
      <div class="toolbar">
        <Chooser name={`Which ${kind}`} choices={choices} chosen={sequence.id} onChoose={choose} />
      </div>
      <Slides key={sequence.id} sequence={sequence} />
    </>
  );
}

function Slides({ sequence }: { sequence: Sequence }): ComponentChildren {
  const slides = useMemo(() => slidesOf(sequence), [sequence]);
  const [page, turn] = useState(0);
  const [picked, pick] = useState('');
  const range = slides[page]!;
  const number = Number(picked);
  const step =
    number >= range.first && number <= range.last ? sequence.steps[number - 1] : undefined;
  const explanation = step && explainEvent(`${number}. ${step.label}`, step.event);
  const failure = sequence.steps.findIndex(
    ({ kind }, index) => kind === 'failure' && index >= range.last,
  );
  const tools = (
    <>
      <Pager page={page} pages={slides.length} noun="steps" onTurn={turn}>
        steps {range.first}–{range.last} of {sequence.steps.length}
      </Pager>
      {failure >= 0 && (
        <button onClick={() => turn(slides.findIndex(({ last }) => last > failure))}>
          Next failure
        </button>
      )}
      {page < slides.length - 1 && <button onClick={() => turn(slides.length - 1)}>Ending</button>}
    </>
  );
  const hint = 'Click a step to see the event behind it, and its reason.';
  const name =
    slides.length > 1 ? `${sequence.id}-steps-${range.first}-${range.last}` : sequence.id;
  return (
    <>
      <Figure name={name} onPick={pick} {...{ hint, tools, picked, explanation }}>
        <SequenceDiagram sequence={sequence} range={range} />
      </Figure>
      <details>
        <summary>As Mermaid</summary>
        <Copyable key={page} text={toMermaid(sequence, range)} />
      </details>
    </>
  );
}

import { oneLine } from '../model/words.js';
import {
  keyOf,
  partiesOf,
  type Party,
  type Sequence,
  type StepRange,
} from '../sequences/sequence.js';

const ARROWS = { call: '->>', data: '->>', reply: '-->>', failure: '-x' };
const MAX_LABEL_LENGTH = 80;

/** A sequence, or a range of its steps, as Mermaid's text. The steps keep their numbers. */
export function toMermaid(sequence: Sequence, range?: StepRange): string {
  const first = range?.first ?? 1;
  const steps = sequence.steps.slice(first - 1, range?.last);
  const parties = partiesOf(steps);
  const ids = new Map(parties.map((party, index) => [keyOf(party), `p${index + 1}`]));
  const idOf = (party: Party): string => ids.get(keyOf(party))!;

  const lines = [`title ${asText(sequence.title)}`, `autonumber ${first}`];
  for (const party of parties) {
    const name = [party.role, party.detail ?? []].flat().map(asText).join('<br>');
    lines.push(`participant ${idOf(party)} as ${name}`);
  }
  for (const [index, { from, to, kind, label, section }] of steps.entries()) {
    if (section && section !== steps[index - 1]?.section) {
      lines.push(`Note over p1,p${parties.length}: ${asText(section)}`);
    }
    lines.push(`${idOf(from)}${ARROWS[kind]}${idOf(to)}: ${asText(label)}`);
  }
  return `sequenceDiagram\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

/** Mermaid gives a meaning to much punctuation, so all but the plainest becomes a character code. */
function asText(text: string): string {
  return oneLine(text, MAX_LABEL_LENGTH).replace(
    /:(?! )|(?<=wrap):|[^\w :,./()’·…-]/gu,
    (character) => `#${character.codePointAt(0)};`,
  );
}

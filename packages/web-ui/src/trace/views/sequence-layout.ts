import { oneLine } from '../model/format.js';
import { keyOf, participantsOf, type Participant, type Step } from '../sequences/sequence.js';
import { widthOf } from './drawing.js';

/** The height of a step's row. */
export const ROW = 34;
/** The top of the participants' boxes. */
export const HEAD_TOP = 42;
/** The height of those boxes. */
export const HEAD_HEIGHT = 46;

const SECTION_CAPTION = 17;
const MARGIN = 16;
const MIN_WIDTH = 640;

/** A participant's box and lifeline. */
export interface Column {
  /** Its two lines of text. */
  readonly lines: readonly string[];
  /** The width of its box. */
  readonly width: number;
  /** The x of its lifeline. */
  readonly x: number;
}

/** A step, with its position. */
export interface Row {
  readonly step: Step;
  /** Its label, made to fit. */
  readonly label: string;
  /** How much room that needs, with the step's number. */
  readonly width: number;
  /** The x of the sender's lifeline. */
  readonly fromX: number;
  /** The x of the receiver's lifeline. */
  readonly toX: number;
  /** The top of its row. */
  readonly y: number;
}

/** The band behind the steps of one section. */
export interface Band {
  readonly name: string;
  readonly y: number;
  height: number;
}

/** Where everything in a sequence diagram goes. Columns are as far apart as their labels need. */
export function layOut(
  steps: readonly Step[],
  titleWidth: number,
): { columns: Column[]; rows: Row[]; bands: Band[]; width: number; height: number } {
  const participants = participantsOf(steps);
  const places = new Map(participants.map((participant, index) => [keyOf(participant), index]));
  const spans = steps.map((step) => {
    const label = oneLine(step.label, 48);
    const [from, to] = [places.get(keyOf(step.from))!, places.get(keyOf(step.to))!];
    return { step, label, from, to, width: widthOf(label, 14) + 44 };
  });

  const columns: Column[] = [];
  let right = 0;
  for (const [index, participant] of participants.entries()) {
    const head = headOf(participant);
    const left = columns.at(-1);
    let x = left ? left.x + left.width / 2 + MARGIN + head.width / 2 : 0;
    let reach = head.width / 2;
    for (const { from, to, width } of spans) {
      if (Math.max(from, to) !== index) continue;
      if (from === to) reach = Math.max(reach, width / 2);
      else x = Math.max(x, columns[Math.min(from, to)]!.x + width);
    }
    columns.push({ ...head, x: Math.round(Math.max(x, MARGIN + reach)) });
    right = Math.max(right, columns[index]!.x + reach + MARGIN);
  }

  const bands: Band[] = [];
  let y = HEAD_TOP + HEAD_HEIGHT + 6;
  const rows = spans.map(({ from, to, ...span }, index): Row => {
    const { section } = span.step;
    if (index === 0 || section !== steps[index - 1]!.section) {
      y += 10;
      if (section) bands.push({ name: section, y, height: SECTION_CAPTION + 6 });
      if (section) y += SECTION_CAPTION;
    }
    if (section) bands.at(-1)!.height += ROW;
    y += ROW;
    return { ...span, fromX: columns[from]!.x, toX: columns[to]!.x, y: y - ROW };
  });
  return { columns, rows, bands, width: Math.max(right, MIN_WIDTH, titleWidth), height: y + 20 };
}

function headOf({ role, detail }: Participant): Omit<Column, 'x'> {
  const lines = [role, detail ?? []].flat().map((line) => oneLine(line, 26));
  const widths = lines.map((line, index) => widthOf(line, index === 0 ? 16 : 12.5));
  return { lines, width: Math.round(Math.max(90, ...widths)) + 18 };
}

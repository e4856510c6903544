// The sentences that show what a task did, with its own keys and values.
import { count } from '@howdah/web-ui/views';
import { busiestCall, inputText, type Call, type Pair } from '../data.js';
import { show } from './show.js';

const MAX_ITEMS = 4;

/** Such as `(the, 1)`. */
export function pairText([key, value]: Pair): string {
  return `(${show(key, 20)}, ${show(value, 20)})`;
}

/** What a map made of its lines, with the first that gave a pair as an example. */
export function explainMap(calls: readonly Call[]): string {
  const pairs = calls.reduce((sum, call) => sum + call.pairs.length, 0);
  const example = calls.find((call) => call.pairs.length > 0);
  const records = calls.filter(({ kind }) => kind !== 'cleanup');
  const total = `It turned ${count(records.length, calls[0]?.kind === 'line' ? 'line' : 'record')} into ${count(pairs, 'pair')}.`;
  if (!example) return calls.length > 0 ? total : '';
  return `${total}\n${inputText(example, show(example.values[0], 50))} → ${some(example.pairs.map(pairText), ' ')}`;
}

/** What a reduce made of its keys, with the one that had the most values as an example. */
export function explainReduce(calls: readonly Call[]): string {
  const example = busiestCall(calls);
  if (!example) return '';
  const values = some(
    example.values.map((value) => show(value, 20)),
    ', ',
  );
  const keys = calls.filter(({ kind }) => kind === 'key');
  const pairs = some(example.pairs.map(pairText), ' ') || 'nothing';
  return `It reduced the values of ${count(keys.length, 'key')}.\n${show(example.key, 20)}: [${values}] → ${pairs}`;
}

function some(items: readonly string[], separator: string): string {
  return [...items.slice(0, MAX_ITEMS), ...(items.length > MAX_ITEMS ? ['…'] : [])].join(separator);
}

import { findSequences, SEQUENCE_KINDS, toMermaid } from '@howdah/web-ui/views';
import { findSlots } from '../../src/trace/model/attempts.js';
import { findIncidents } from '../../src/trace/model/incidents.js';
import { findFiles } from '../../src/trace/model/replicas.js';

/** What the views draw for some events, as text: every sequence diagram, bar and flag. */
export function drawingOf(events) {
  const at = (timeMs) => (timeMs === undefined ? 'the end' : timeMs - events[0].timeMs);
  const diagrams = SEQUENCE_KINDS.flatMap((kind) => findSequences(events, kind)).map((sequence) =>
    toMermaid(sequence),
  );
  const attempts = findSlots(events).flatMap(({ host, type, number, attempts }) =>
    attempts.map(({ id, assigned, endMs, outcome, isSpeculative, marks }) =>
      [
        `${host} ${type} ${number}: ${id} ${outcome}, ${at(assigned.timeMs)} to ${at(endMs)}`,
        ...(isSpeculative ? ['speculative'] : []),
        ...marks.map((mark) => mark.type),
      ].join(', '),
    ),
  );
  const replicas = findFiles(events).flatMap(({ path, blocks }) =>
    blocks.flat().map(({ host, states, endMs }) => {
      const changes = states.map(({ state, fromMs }) => `${state} from ${at(fromMs)}`);
      return `${path} on ${host}: ${changes.join(', ')} to ${at(endMs)}`;
    }),
  );
  const flags = findIncidents(events).map(({ label, event }) => `${at(event.timeMs)}: ${label}`);
  return `${[...diagrams, ...attempts, ...replicas, ...flags].join('\n')}\n`;
}

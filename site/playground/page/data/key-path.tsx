import { count } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import type { JobData, Pair } from '../../data.js';
import { colorClassOf } from '../format.js';
import { CallRow, Pairs, Some, type Follow } from './pairs.js';

/** One key on its way: from its lines, through the shuffle and its reduce, to its part file. */
export function KeyPath(props: {
  readonly job: JobData;
  /** What that job wrote. Only the last job of a chain has files. */
  readonly files: readonly { readonly name: string; readonly text: string }[];
  readonly word: string;
  readonly onFollow: Follow;
}): JSX.Element {
  const { job, files, word, onFollow } = props;
  const { maps, reduces, hasCombiner } = job;
  const keys = new Set(
    maps.flatMap(({ calls }) => calls.flatMap(({ pairs }) => pairs.map(([key]) => key))),
  );
  const key = [word, word.trim(), word.trim().toLowerCase()].find((each) => keys.has(each));
  if (key === undefined) {
    const pairs = maps.flatMap(({ calls }) => calls).find((call) => call.pairs[0])?.pairs ?? [];
    return (
      <p>
        No map emitted the key “{word}”.{' '}
        {pairs.length > 0 && (
          <>
            Try one of these: <Pairs {...{ pairs, onFollow }} />
          </>
        )}
      </p>
    );
  }

  const hasKey = ([each]: Pair): boolean => each === key;
  const lines = maps.flatMap((map) =>
    map.calls.filter(({ pairs }) => pairs.some(hasKey)).map((call) => ({ map, call })),
  );
  const emitted = lines.flatMap(({ call }) => call.pairs.filter(hasKey));
  const sent = maps
    .flatMap(({ number: map, partitions }) =>
      partitions.map(({ number, pairs }) => ({ map, number, pairs: pairs.filter(hasKey) })),
    )
    .filter(({ pairs }) => pairs.length > 0);
  const reduced = reduces.flatMap(({ number, calls }) =>
    calls
      .filter((call) => call.kind === 'key' && call.key === key)
      .map((call) => ({ number, call })),
  );
  const results = reduces.length > 0 ? reduced.flatMap(({ call }) => call.pairs) : emitted;
  const resultLines = new Set(results.map((pair) => pair.join('\t')));
  const written = files.flatMap(({ name, text }) =>
    text
      .split('\n')
      .filter((line) => resultLines.has(line))
      .map((line) => ({ name, line })),
  );

  return (
    <ol class="key-path">
      <li>
        <h3>
          Map: {count(lines.length, lines[0]!.call.kind === 'line' ? 'line' : 'call')} gave{' '}
          {count(emitted.length, 'pair')} with this key
        </h3>
        <Some
          items={lines}
          draw={({ map, call }) => (
            <div class="from">
              <b>
                {map.block !== undefined && `B${map.block} → `}M{map.number}
              </b>
              <CallRow
                call={{ ...call, pairs: call.pairs.filter(hasKey) }}
                marked={key}
                onFollow={onFollow}
              />
            </div>
          )}
        />
      </li>
      {sent.length > 0 && (
        <li>
          <h3>
            Shuffle: each map {hasCombiner ? 'combined' : 'sorted'} them, and the key chose the
            partition
          </h3>
          {sent.map(({ map, number, pairs }) => (
            <div class={`from ${colorClassOf(number)}`}>
              <b>
                M{map} → R{number}
              </b>
              <span class="pairs">
                <Pairs {...{ pairs, onFollow }} />
              </span>
            </div>
          ))}
        </li>
      )}
      {reduced.length > 0 && (
        <li>
          <h3>Reduce: one call got all its values</h3>
          {reduced.map(({ number, call }) => (
            <div class={`from ${colorClassOf(number)}`}>
              <b>R{number}</b>
              <CallRow {...{ call, onFollow }} />
            </div>
          ))}
        </li>
      )}
      {written.length > 0 && (
        <li>
          <h3>Output</h3>
          <Some
            items={written}
            draw={({ name, line }) => (
              <div class="from">
                <b>{name}</b>
                <code>{line}</code>
              </div>
            )}
          />
        </li>
      )}
    </ol>
  );
}

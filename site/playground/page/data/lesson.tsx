import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { busiestCall, type JobData, type RunData } from '../../data.js';
import type { Phase } from '../../recording.js';
import { colorClassOf } from '../format.js';
import type { Subject } from './inspector.js';
import { CallRow, Pairs, type Follow } from './pairs.js';

const MAX_PAIRS = 4;

/** What the current phase does to the data, shown with this run's own lines and pairs. */
export function Lesson(props: {
  readonly data?: RunData;
  readonly phase?: Phase;
  /** Which job of a chain is running. */
  readonly stage: number;
  readonly onOpen: (subject: Subject) => void;
}): JSX.Element {
  const { data, phase = 'write', stage, onOpen } = props;
  return useMemo(() => {
    const job = data?.jobs[stage];
    const key = job && exampleKey(job);
    const follow: Follow = (name) => onOpen({ kind: 'key', name });
    const [sentence, example] = lessonOf(phase, data?.blocks[0], job, key, follow);
    return (
      <section class="lesson" aria-label="The data">
        <b>
          {data &&
            data.jobs.length > 1 &&
            !['write', 'read', 'done'].includes(phase) &&
            `Job ${stage + 1} of ${data.jobs.length}: `}
          {sentence}
        </b>
        <div class="example">{example}</div>
        <button disabled={!data} onClick={() => follow(key ?? '')}>
          Follow a word
        </button>
      </section>
    );
  }, [data, phase, stage]);
}

/** The key that comes from the most maps, since it shows best why there is a shuffle. */
function exampleKey({ maps, reduces }: JobData): string | undefined {
  const reduced = busiestCall(reduces.flatMap(({ calls }) => calls));
  return (
    reduced?.key ?? maps.flatMap(({ calls }) => calls).find(({ pairs }) => pairs[0])?.pairs[0]![0]
  );
}

function lessonOf(
  phase: Phase,
  firstBlock: string | undefined,
  job: JobData | undefined,
  key: string | undefined,
  onFollow: Follow,
): [string, JSX.Element?] {
  const { maps = [], reduces = [], hasCombiner } = job ?? {};
  const hasKey = ([each]: readonly string[]): boolean => each === key;
  switch (phase) {
    case 'write':
      return [
        'HDFS cuts the text into blocks.',
        firstBlock ? <code>B0: “{firstBlock.slice(0, 90)}…”</code> : undefined,
      ];
    case 'submit':
      return ['The code goes to the data: each block gets a map.'];
    case 'map': {
      const call = maps.flatMap(({ calls }) => calls).find(({ pairs }) => pairs.length > 0);
      const short = call && { ...call, pairs: call.pairs.slice(0, MAX_PAIRS) };
      const more = call && call.pairs.length > MAX_PAIRS && '…';
      return [
        `A map turns each ${call?.kind === 'record' ? 'record' : 'line'} into pairs.`,
        short && (
          <>
            <CallRow call={short} onFollow={onFollow} />
            {more}
          </>
        ),
      ];
    }
    case 'shuffle': {
      const sent = maps
        .flatMap(({ partitions }) => partitions)
        .filter(({ pairs }) => pairs.some(hasKey));
      const pairs = sent
        .flatMap((partition) => partition.pairs.filter(hasKey).slice(0, 2))
        .slice(0, MAX_PAIRS);
      const reducer = sent[0]?.number;
      return [
        `All pairs with one key go to one reduce${hasCombiner ? ', after each map has combined its own' : ''}.`,
        sent[0] && (
          <span class={`pairs ${colorClassOf(reducer)}`}>
            <Pairs {...{ pairs, onFollow }} /> → R{reducer}
          </span>
        ),
      ];
    }
    case 'read':
      return ['The client reads each part file from a DataNode that holds it.'];
    default: {
      const call = busiestCall(reduces.flatMap(({ calls }) => calls));
      if (!call) return [phase === 'done' ? 'The run is over.' : 'Each reduce writes a part file.'];
      const short = { ...call, pairs: call.pairs.slice(0, MAX_PAIRS) };
      return [
        'A reduce turns all the values of a key into its result.',
        <CallRow call={short} onFollow={onFollow} />,
      ];
    }
  }
}

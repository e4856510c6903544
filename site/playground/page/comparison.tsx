import { count } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Recording, Span } from '../recording.js';
import { NODES, schedulesItself, type Scenario } from '../scenario.js';
import { seconds } from './format.js';
import { SCHEDULER_NAMES } from './settings.js';
import type { Run } from './use-player.js';

const TICKS = 5;
const LIST = new Intl.ListFormat('en');
const FIELDS: Record<keyof Scenario, string> = {
  scheduler: 'the scheduler',
  hasGuest: 'the guest',
  job: 'the job',
  text: 'the text',
  seed: 'the seed',
  faults: 'the faults',
  part: 'your own part',
};

/** The attempts of the newest run and of the one before it, on the cluster view's clock and one scale. */
export function Comparison({ runs }: { readonly runs: readonly Run[] }): JSX.Element {
  const [latest, earlier] = runs;
  const [chosen, pick] = useState<Span>();
  const picked = runs.some(({ recording }) => recording.spans.includes(chosen!))
    ? chosen
    : undefined;
  const endMs = Math.max(
    1,
    ...runs.flatMap(({ recording }) => recording.spans.map(({ toMs }) => toMs)),
  );
  const lengthMs = Math.ceil(endMs / 1000 / TICKS) * 1000 * TICKS;
  const differences = (Object.keys(FIELDS) as (keyof Scenario)[])
    .filter(
      (field) =>
        JSON.stringify(latest!.scenario[field]) !== JSON.stringify(earlier?.scenario[field]),
    )
    .map((field) => FIELDS[field]);
  return (
    <div class="comparison">
      <p>
        <span class="span hue-block">your job</span>{' '}
        <span class="span hue-guest">the guest’s job</span>{' '}
        <span class="span hue-block failed">failed or killed</span>{' '}
        {earlier
          ? `The two runs differ in ${LIST.format(differences)}.`
          : 'Change something and run again, and this run stays beside the new one.'}
        {earlier && differences.length > 1 && ' To see what one change does, change only that.'}
      </p>
      <div class="runs">
        {runs.map((run, age) => (
          <Timeline
            title={age === 0 ? 'This run' : 'The run before'}
            {...{ run, lengthMs, picked }}
            onPick={pick}
          />
        ))}
      </div>
      <div class={picked ? 'reasons picked' : 'reasons'} aria-live="polite">
        {picked ? (
          <Reasons span={picked} />
        ) : (
          <p class="faint">Click a task to see why it ran there, and how it ended.</p>
        )}
      </div>
    </div>
  );
}

function Reasons({ span }: { span: Span }): JSX.Element {
  return (
    <>
      <b>{titleOf(span)}</b>
      <p>
        Why on {span.host}: {span.whyHere}
      </p>
      <p>{span.ending}</p>
    </>
  );
}

function titleOf({ isGuest, task, host, fromMs, toMs }: Span): string {
  return `${isGuest ? 'The guest’s' : 'Your'} ${task} on ${host}, from ${seconds(fromMs)} to ${seconds(toMs)}`;
}

function Timeline(props: {
  title: string;
  run: Run;
  lengthMs: number;
  picked?: Span;
  onPick: (span: Span) => void;
}): JSX.Element {
  const { title, run, lengthMs, picked, onPick } = props;
  const { scenario, recording } = run;
  const percent = (ms: number): string => `${(100 * ms) / lengthMs}%`;
  const lane = (host: string, letter: string): JSX.Element[] =>
    recording.spans
      .filter((span) => span.host === host && span.task.startsWith(letter))
      .map((span) => (
        <button
          class={`span ${span.isGuest ? 'hue-guest' : 'hue-block'} ${span.hasSucceeded ? '' : 'failed'}`}
          style={{ left: percent(span.fromMs), width: percent(span.toMs - span.fromMs) }}
          aria-label={titleOf(span)}
          aria-pressed={span === picked}
          onClick={() => onPick(span)}
        >
          {span.task}
        </button>
      ));
  return (
    <figure class="run">
      <figcaption>
        <b>{title}:</b> {settingsOf(scenario)}
        <br />
        {resultOf(recording)}
      </figcaption>
      {NODES.toSorted().flatMap((host) =>
        ['map', 'reduce'].map((type) => (
          <div class={`lane ${type}`}>
            <span>
              {host} {type}
            </span>
            <div>{lane(host, type[0]!.toUpperCase())}</div>
          </div>
        )),
      )}
      <div class="axis">
        {Array.from({ length: TICKS + 1 }, (_, tick) => (
          <span>{(tick * lengthMs) / TICKS / 1000} s</span>
        ))}
      </div>
    </figure>
  );
}

function settingsOf(scenario: Scenario): string {
  const { scheduler, hasGuest, seed, faults, part } = scenario;
  return [
    !schedulesItself(scenario) && SCHEDULER_NAMES[scheduler],
    part && `your ${part.port}`,
    hasGuest ? 'a guest' : 'no guest',
    `seed ${seed}`,
    count(faults.length, 'fault'),
  ]
    .filter(Boolean)
    .join(', ');
}

function resultOf({ successes, outcome }: Recording): string {
  const times = [false, true].flatMap((isGuest) => {
    const took = successes
      .filter((success) => success.isGuest === isGuest)
      .map(({ tookMs }) => `${(tookMs / 1000).toFixed(1)} s`);
    if (took.length === 0) return [];
    return `${isGuest ? 'The guest’s' : 'Your'} ${took.length > 1 ? 'jobs' : 'job'} took ${LIST.format(took)}.`;
  });
  return [...('error' in outcome ? ['There was no output.'] : []), ...times].join(' ');
}

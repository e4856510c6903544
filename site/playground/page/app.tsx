import { messageOf } from '@howdah/contracts';
import { count } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { fromFragment } from '../link.js';
import type { Scenario } from '../scenario.js';
import { Code } from './code.js';
import { FIRST_SCENARIO } from './examples.js';
import { Playground } from './playground.js';

/** What the address holds. A scenario from a link waits for the reader's consent. */
interface Arrival {
  readonly fragment: string;
  readonly scenario: Scenario;
  readonly state: 'own' | 'asking' | 'accepted';
  readonly problem?: string;
}

/** The whole page. */
export function App(): JSX.Element | null {
  const [arrival, setArrival] = useState<Arrival>();
  useEffect(() => {
    const follow = (): void =>
      void arrive(location.hash).then(
        (next) => next.fragment === location.hash && setArrival(next),
      );
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  if (!arrival) return null;

  const { fragment, scenario, state, problem } = arrival;
  if (state === 'asking') {
    return (
      <Consent scenario={scenario} onAccept={() => setArrival({ ...arrival, state: 'accepted' })} />
    );
  }
  return (
    <>
      {problem && (
        <p class="problem" role="alert">
          {problem} Below is the usual example instead.
        </p>
      )}
      <Playground key={fragment} first={scenario} playsAtOnce={state === 'accepted'} />
    </>
  );
}

async function arrive(fragment: string): Promise<Arrival> {
  const own: Arrival = { fragment, scenario: FIRST_SCENARIO, state: 'own' };
  if (fragment === '') return own;
  return fromFragment(fragment).then(
    (scenario) => ({ fragment, scenario, state: 'asking' }),
    (error: unknown) => ({ ...own, problem: messageOf(error) }),
  );
}

function Consent({
  scenario,
  onAccept,
}: {
  scenario: Scenario;
  onAccept: () => void;
}): JSX.Element {
  const { job, seed, scheduler, faults } = scenario;
  // These would make the code look other than it runs.
  const spelt = job
    .replace(/\r\n?/g, '\n')
    .replace(
      /[\p{Bidi_Control}\u2028\u2029]/gu,
      (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return (
    <section class="consent" aria-labelledby="consent">
      <h2 id="consent">This link brings a job of its own</h2>
      <p>
        It replays a run with seed {seed}, the {scheduler} scheduler and{' '}
        {count(faults.length, 'fault')}. Nothing has run yet. Read the code first: it will run in a
        sandbox with no network and no storage, and you can stop it.
      </p>
      <div class="editor">
        <Code source={spelt} />
      </div>
      <div class="toolbar">
        <button class="primary" onClick={onAccept}>
          Run this code
        </button>
        <a href="#">Discard it</a>
      </div>
    </section>
  );
}

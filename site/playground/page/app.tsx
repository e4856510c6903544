import { messageOf } from '@howdah/contracts';
import { count } from '@howdah/web-ui/views';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { fromFragment } from '../link.js';
import type { Scenario } from '../scenario.js';
import { Code } from './code.js';
import { FIRST_SCENARIO } from './examples.js';
import { Playground } from './playground.js';

/** What the address holds. A scenario from a link waits for the user's consent. */
interface LinkState {
  readonly fragment: string;
  readonly scenario: Scenario;
  readonly state: 'own' | 'asking' | 'accepted';
  readonly problem?: string;
}

/** The whole page. */
export function App(): JSX.Element | null {
  const [link, setLink] = useState<LinkState>();
  useEffect(() => {
    const follow = (): void =>
      void readLink(location.hash).then((next) => next.fragment === location.hash && setLink(next));
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  if (!link) return null;

  const { fragment, scenario, state, problem } = link;
  if (state === 'asking') {
    return <Consent scenario={scenario} onAccept={() => setLink({ ...link, state: 'accepted' })} />;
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

async function readLink(fragment: string): Promise<LinkState> {
  const own: LinkState = { fragment, scenario: FIRST_SCENARIO, state: 'own' };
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
  // These characters would make the code look different from what runs.
  const escaped = job
    .replace(/\r\n?/g, '\n')
    .replace(
      /[\p{Bidi_Control}\u2028\u2029]/gu,
      (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return (
    <section class="consent" aria-labelledby="consent">
      <h2 id="consent">This link contains a job</h2>
      <p>
        It replays a run with seed {seed}, the {scheduler} scheduler and{' '}
        {count(faults.length, 'fault')}. Nothing has run yet. Read the code first: it will run in a
        sandbox with no network and no storage, and you can stop it.
      </p>
      <div class="editor">
        <Code source={escaped} />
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

import { messageOf } from '@howdah/contracts';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { toFragment } from '../link.js';
import type { Scenario } from '../scenario.js';

/** Makes a link that replays a scenario. */
export function Share({ scenario }: { readonly scenario: Scenario }): JSX.Element {
  const [made, setMade] = useState<{ scenario: Scenario; link?: string; message: string }>();
  async function share(): Promise<void> {
    let link: string | undefined;
    try {
      link = new URL(await toFragment(scenario), location.href).href;
      await navigator.clipboard.writeText(link);
      setMade({ scenario, link, message: 'Copied.' });
    } catch (error) {
      setMade({ scenario, link, message: link ? 'Copy this:' : messageOf(error) });
    }
  }
  const { link, message } = made?.scenario === scenario ? made : {};
  return (
    <div class="share">
      <span class={link ? 'faint' : 'bad'} aria-live="polite">
        {message}
      </span>
      {link && (
        <input
          readonly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <button onClick={() => void share()}>Copy a link to this run</button>
    </div>
  );
}

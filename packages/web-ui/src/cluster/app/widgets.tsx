import type { AttemptState, JobState } from '@howdah/contracts';
import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { ActivityItem } from '../updates.js';
import type { Page } from '../server/query.js';
import { count } from './format.js';
import { isRequestWrong, Live, outageOf, type QueryResult } from './live.js';
import { hrefOf, type Route } from './route.js';

interface Children {
  readonly children: ComponentChildren;
}

/** A colour that supports the text. It is never the only signal. */
export type Tone = ActivityItem['tone'] | 'busy';

/** A page's heading, which takes the focus when the reader comes to the page. */
export function Title({ children }: Children): JSX.Element {
  return <h1 tabIndex={-1}>{children}</h1>;
}

/** A user's own text. Its spaces are kept, and its direction does not affect the text around it. */
export function Name({ children }: { readonly children: string }): JSX.Element {
  return <bdi class="name">{children}</bdi>;
}

/** A state, in a word or two. */
export function Badge({ tone, children }: Children & { readonly tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone ?? ''}`}>{children}</span>;
}

const STATES: Readonly<Record<JobState | AttemptState, readonly [string, Tone]>> = {
  PREP: ['preparing', 'busy'],
  RUNNING: ['running', 'busy'],
  COMMIT_PENDING: ['committing', 'busy'],
  SUCCEEDED: ['succeeded', 'good'],
  FAILED: ['failed', 'bad'],
  KILLED: ['killed', 'warn'],
};

/** The state of a job or of an attempt. */
export function State({ state }: { readonly state: JobState | AttemptState }): JSX.Element {
  const [word, tone] = STATES[state];
  return <Badge tone={tone}>{word}</Badge>;
}

/** A progress bar with a caption, which is the percentage by default. */
export function Bar(props: {
  readonly label: string;
  readonly part: number;
  readonly whole?: number;
  readonly kind?: 'map' | 'reduce';
  readonly children?: ComponentChildren;
}): JSX.Element {
  const { label, part, whole = 1, kind = '', children } = props;
  const fraction = whole > 0 ? Math.min(1, part / whole) : 0;
  return (
    <span class={`gauge ${kind}`}>
      <progress aria-label={label} value={fraction} />
      <span>{children ?? `${Math.floor(100 * fraction)}%`}</span>
    </span>
  );
}

/** Named facts, side by side. One that is absent is left out. */
export function Facts({ of }: { readonly of: Record<string, ComponentChildren> }): JSX.Element {
  const given = Object.entries(of).filter(([, fact]) => fact !== undefined);
  return (
    <dl class="facts">
      {given.map(([name, fact]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A table whose rows keep their elements, and so the focus, as they change. */
export function Table<Row>(props: {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  readonly columns: Readonly<Record<string, (row: Row) => ComponentChildren>>;
  readonly empty: ComponentChildren;
}): JSX.Element {
  const { label, rows, keyOf, empty } = props;
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  const columns = Object.entries(props.columns);
  return (
    <table class="rows" aria-label={label}>
      <thead>
        <tr>
          {columns.map(([name]) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(([name, cell]) => (
              <td key={name} data-label={name}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Links to other pages of rows. A disabled one stays a link, so that it keeps the focus. */
export function PageLinks(props: {
  readonly caption: string;
  readonly links: Readonly<Record<string, string | false>>;
}): JSX.Element | null {
  const links = Object.entries(props.links);
  if (links.every(([, href]) => !href)) return null;
  return (
    <nav class="toolbar steps" aria-label="More rows">
      {links.map(([name, href]) => (
        <a key={name} href={href || location.hash} aria-disabled={!href}>
          {name}
        </a>
      ))}
      <span class="faint">{props.caption}</span>
    </nav>
  );
}

/** {@link PageLinks} for a list whose length is known. */
export function Pager({
  page,
  route,
}: {
  readonly page: Page<unknown>;
  readonly route: Route;
}): JSX.Element {
  const { from, total, size, rows } = page;
  const to = (row: number): string => hrefOf(route.page, { ...route.params, from: `${row || ''}` });
  const hasMore = from + size < total;
  const links = {
    Previous: from > 0 && to(Math.max(0, from - size)),
    Next: hasMore && to(from + size),
    Last: hasMore && to(Math.floor((total - 1) / size) * size),
  };
  const caption = `${count(from + 1)} to ${count(from + rows.length)} of ${count(total)}`;
  return <PageLinks caption={caption} links={links} />;
}

/** A field whose text, once entered, leads to a page. */
export function Search(props: {
  readonly label: string;
  readonly initial?: string;
  readonly hrefFor: (text: string) => string;
}): JSX.Element {
  function go(event: SubmitEvent): void {
    event.preventDefault();
    const text = new FormData(event.target as HTMLFormElement).get('text') as string;
    location.hash = props.hrefFor(text);
  }
  return (
    <form class="toolbar" role="search" onSubmit={go}>
      <input
        name="text"
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        defaultValue={props.initial}
      />
      <button>Go</button>
    </form>
  );
}

/** Renders a query's answer, or its failure. An outdated answer stays visible, and is marked. */
export function QueryView<Answer>(props: {
  readonly result: QueryResult<Answer>;
  readonly children: (answer: Answer) => ComponentChildren;
}): JSX.Element {
  const { answer, failure } = props.result;
  const isStale = failure && answer !== undefined;
  const isExplainedAbove = outageOf(useContext(Live)) !== undefined;
  return (
    <div>
      {failure && (
        <p class={`notice ${isRequestWrong(failure) ? '' : 'warn'}`}>
          {isStale && 'This is out of date. '}
          {!(isStale && isExplainedAbove) && <Name>{failure.message}</Name>}
        </p>
      )}
      <div class={isStale ? 'stale' : undefined}>
        {answer === undefined ? !failure && <p class="empty">Loading…</p> : props.children(answer)}
      </div>
    </div>
  );
}

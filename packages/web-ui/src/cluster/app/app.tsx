import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { sessionIdOf } from '../keys.js';
import { AttemptPage } from '../pages/attempt.js';
import { FilesPage } from '../pages/files.js';
import { JobPage } from '../pages/job.js';
import { HistoryPage, JobsPage } from '../pages/jobs.js';
import { NodesPage } from '../pages/nodes.js';
import { OverviewPage } from '../pages/overview.js';
import { QueuesPage } from '../pages/queues.js';
import { SignInPage } from '../pages/sign-in.js';
import { Live, outageOf, useStream, type Stream } from './live.js';
import { hrefOf, useRoute, type Route } from './route.js';
import type { SignedIn } from './session-storage.js';
import { SessionManager, type SessionState } from './session.js';
import { Badge, Name, Title } from './widgets.js';

/** Each page, with the tab that it comes under. */
const PAGES = new Map<string, readonly [tab: string, Page: (route: Route) => JSX.Element]>([
  ['', ['Overview', OverviewPage]],
  ['nodes', ['Nodes', NodesPage]],
  ['files', ['Files', FilesPage]],
  ['jobs', ['Jobs', JobsPage]],
  ['job', ['Jobs', JobPage]],
  ['attempt', ['Jobs', AttemptPage]],
  ['queues', ['Queues', QueuesPage]],
  ['history', ['History', HistoryPage]],
]);
const TABS = ['', 'nodes', 'files', 'jobs', 'queues', 'history'];

/** The pages of a cluster. The NameNode and the JobTracker each serve all of them. */
export function App(): JSX.Element | null {
  const [{ session, isPending, problem }, setState] = useState<SessionState>({ isPending: true });
  const [manager] = useState(() => new SessionManager(setState));
  useEffect(() => manager.start(), []);
  if (isPending) return null;
  if (!session)
    return <SignInPage problem={problem} signIn={(text) => void manager.signIn(text)} />;
  // Nothing that one session was shown is kept for the next.
  return <Cluster key={sessionIdOf(session.key)} session={session} manager={manager} />;
}

function Cluster({
  session,
  manager,
}: {
  session: SignedIn;
  manager: SessionManager;
}): JSX.Element {
  const route = useRoute();
  const stream = useStream(session.key, (key) => manager.renew(key));
  const [tab, Page] = PAGES.get(route.page) ?? ['No such page', NoPage];
  // Paging and filtering stay on one page, which keeps its elements and the focus.
  const subject = route.params.path ?? route.params.id;
  const identity = `${route.page} ${subject}`;
  const main = useRef<HTMLElement>(null);
  const firstIdentity = useRef<string | undefined>(identity);
  useEffect(() => {
    document.title = [subject, tab, 'Howdah'].filter(Boolean).join(' · ');
    if (identity === firstIdentity.current) return;
    firstIdentity.current = undefined;
    scrollTo(0, 0);
    main.current!.querySelector('h1')!.focus();
  }, [identity]);

  return (
    <Live.Provider value={{ ...stream, key: session.key }}>
      <header class="masthead">
        <strong class="brand">Howdah</strong>
        <nav aria-label="Pages">
          {TABS.map((page) => {
            const [name] = PAGES.get(page)!;
            return (
              <a key={page} href={hrefOf(page)} aria-current={name === tab ? 'page' : undefined}>
                {name}
              </a>
            );
          })}
        </nav>
        <div class="who">
          <ConnectionBadge {...stream} />
          <Name>{session.user}</Name>
          <button onClick={() => void manager.signOut()}>Sign out</button>
        </div>
      </header>
      <main ref={main}>
        <div role="alert">
          <Outage {...stream} />
        </div>
        <div class={stream.problem && 'stale'}>
          <Page key={identity} {...route} />
        </div>
      </main>
    </Live.Provider>
  );
}

function ConnectionBadge({ update, problem }: Stream): JSX.Element {
  if (problem) return <Badge tone="bad">offline</Badge>;
  if (!update.namenode || !update.jobtracker) return <Badge>connecting</Badge>;
  return outageOf({ update }) ? (
    <Badge tone="warn">partly live</Badge>
  ) : (
    <Badge tone="good">live</Badge>
  );
}

function Outage(stream: Stream): JSX.Element | null {
  const problem = outageOf(stream);
  if (!problem) return null;
  return (
    <p class="notice bad">
      <strong>{problem}</strong> This page keeps trying, and will update by itself.{' '}
      <code>howdah cluster start</code> starts whichever daemons are down.
    </p>
  );
}

function NoPage(): JSX.Element {
  return <Title>There is no such page</Title>;
}

import type { HowdahEvent } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import type { JobAdmin } from '@howdah/mr-core';
import type { Observable } from 'rxjs';
import type { Master } from '../news.js';

/** Someone who has proved who they are. */
export interface Visitor {
  /** Whose view of the cluster they get. */
  readonly user: string;
  /** When their proof stops working. */
  readonly expiresMs: number;
}

/** One user's clients. The masters decide what that user may see, as they do for the shell. */
export interface Clients {
  /** Asks the NameNode. */
  readonly hdfs: HdfsClient;
  /** Asks the JobTracker. */
  readonly jobs: JobAdmin;
}

/** What a daemon gives the pages that it serves. */
export interface Site {
  /** Which daemon it is. */
  readonly master: Master;
  /** The cluster's owner, who may see everything. */
  readonly owner: string;
  /** The daemon's own events. */
  readonly events$: Observable<HowdahEvent>;
  /**
   * Trades the token in a link for a key, which opens the pages and nothing else.
   * @throws `UNAUTHENTICATED`
   */
  signIn(token: string): Visitor & { readonly key: string };
  /**
   * Whose a key is.
   * @throws `UNAUTHENTICATED`
   */
  verify(key: string): Visitor;
  /** Makes clients for one request. Closing their `hdfs` frees all that they hold. */
  connect(user: string): Clients;
  /**
   * The `host:port` of a master's web server, if that is known here.
   * @throws If the master is not running.
   */
  locate(master: Master): Promise<string | undefined>;
}

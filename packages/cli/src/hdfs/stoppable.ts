import { interruptibly } from '../interrupts.js';
import type { Session } from './session.js';

/** How long a clean-up may wait for a NameNode that does not answer. */
const GRACE_MS = 10_000;

/** Runs work that cleans up after Ctrl-C, and makes it end soon even if the cluster is down. */
export function stoppable<T>(
  session: Session,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const disconnect = (): void =>
    void session.hdfs().then(
      (hdfs) => hdfs.close(),
      () => undefined,
    );
  return interruptibly((signal) => {
    let timer: NodeJS.Timeout | undefined;
    signal.addEventListener('abort', () => (timer = setTimeout(disconnect, GRACE_MS)));
    return work(signal).finally(() => clearTimeout(timer));
  });
}

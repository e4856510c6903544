import { runBalancer } from '@howdah/hdfs-core';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { checkClientError } from '../checkers/errors.js';

/** The disks are nearly empty, so only a tiny threshold makes any node count as too full. */
const THRESHOLD = 1e-9;
/** Later rounds would mostly wait, and the heartbeats meanwhile would slow the run. */
const ROUNDS = 2;

/** Runs the balancer from `atMs` on, while the files are being written and faults are injected. */
export async function balance(cluster: SimulatedCluster, atMs: number): Promise<void> {
  await cluster.sleep(atMs);
  const { hdfs } = cluster.client({ host: 'balancer' });
  const stopper = new AbortController();
  await runBalancer(hdfs, {
    clock: cluster.sim.clock,
    threshold: THRESHOLD,
    signal: stopper.signal,
    onRound({ round }) {
      if (round + 1 === ROUNDS) stopper.abort();
    },
  }).catch((error: unknown) => {
    if (error !== stopper.signal.reason) checkClientError(cluster, error, 'the balancer');
  });
}

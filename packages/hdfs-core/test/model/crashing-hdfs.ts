import { hasCode } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { filter, firstValueFrom } from 'rxjs';
import { SimulatedHdfs } from '../support/cluster.js';

const RESTART_MS = 100;

/** What a fault does to its host. `disk` is the one that is in a call. */
const FAULTS = {
  kill: (cluster, host) => cluster.host(host).kill(),
  crash: (cluster, host) => cluster.host(host).crash(),
  blackout: (cluster) => cluster.hosts.forEach((host) => cluster.host(host).crash()),
  fill: (cluster, host, disk) => disk.fill(cluster.sim.random.below(60)),
};

/**
 * A cluster in which faults are injected at chosen storage calls, and every daemon that goes down is
 * started again. A fault is `{ host, kind, at }`. Each call has two moments, before and after its
 * effect, and `at` counts them from 0 over all the host's disks.
 */
export class CrashingHdfs extends SimulatedHdfs {
  hosts = ['master', 'secondary', ...this.nodes];
  /** How many faults have been injected. */
  injectedCount = 0;
  /** Rejects if a daemon cannot start. */
  broken = new Promise((_, reject) => (this.giveUp = reject));
  #pendingFaults = [];
  #up = new Set();

  disksOf = (host) => (host === 'master' ? this.nameDirs : ['data']).map((n) => this.disk(host, n));
  pause = (ms) => sleep(this.sim.clock, ms);

  /** Starts every daemon, and keeps it running. */
  supervise() {
    for (const host of this.hosts) {
      for (const disk of this.disksOf(host)) {
        disk.calls$.subscribe(() => {
          if (this.#pendingFaults[0]?.host === host && this.#pendingFaults[0].at-- === 0)
            this.inject(disk);
        });
      }
      this.#keepRunning(host).catch(this.giveUp);
    }
  }

  /** Each fault begins to count when the one before has been injected, so it can hit the recovery. */
  planFaults(faults) {
    this.#pendingFaults = faults.map((fault) => ({ ...fault }));
  }

  /** Injects the next fault now. */
  inject(disk) {
    const { host, kind } = this.#pendingFaults.shift();
    this.injectedCount++;
    FAULTS[kind](this, host, disk ?? this.disksOf(host)[0]);
  }

  /** Resolves when `host` next goes down. */
  nextCrash(host) {
    const isDown = ({ type, target }) => type === 'fault.injected' && target === host;
    return firstValueFrom(this.sim.events$.pipe(filter(isDown)));
  }

  /** Waits until every daemon is back, with room on its disks and no fault to come. */
  async recover() {
    do await this.pause(RESTART_MS / 2);
    while (this.#up.size < this.hosts.length);
    this.planFaults([]);
    for (const disk of this.hosts.flatMap(this.disksOf)) disk.makeRoom();
    await this.hdfs.admin.safeMode('wait');
  }

  async #keepRunning(host) {
    for (;;) {
      const down = this.nextCrash(host);
      await Promise.race([down, this.#runOnce(host)]);
      this.#up.delete(host);
      await this.pause(RESTART_MS);
    }
  }

  /** Runs a daemon until it fails. If its disk was full, room is made. */
  async #runOnce(host) {
    try {
      const start = { master: () => this.startNameNode(), secondary: () => this.startSecondary() };
      const daemon = await (start[host]?.() ?? this.startDataNode(host));
      this.#up.add(host);
      throw await (daemon.failure ?? new Promise(() => undefined));
    } catch (error) {
      if (!hasCode(error, 'STORAGE_FULL')) throw error;
      this.host(host).kill();
      for (const disk of this.disksOf(host)) disk.makeRoom();
    }
  }
}

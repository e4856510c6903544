import { hasCode } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { filter, firstValueFrom } from 'rxjs';
import { SimulatedHdfs } from '../support/cluster.js';

const RESTART_MS = 100;

/** What a fault does to its host. `disk` is the one that is in a call. */
const HARMS = {
  kill: (cluster, host) => cluster.host(host).kill(),
  crash: (cluster, host) => cluster.host(host).crash(),
  blackout: (cluster) => cluster.hosts.forEach((host) => cluster.host(host).crash()),
  fill: (cluster, host, disk) => disk.fill(cluster.sim.random.below(60)),
};

/**
 * A cluster in which faults strike at chosen storage calls, and every daemon that goes down is
 * started again. A fault is `{ host, harm, at }`. Each call has two moments, before and after its
 * effect, and `at` counts them from 0 over all the host's disks.
 */
export class CrashingHdfs extends SimulatedHdfs {
  hosts = ['master', 'secondary', ...this.nodes];
  /** How many faults have struck. */
  strikes = 0;
  /** Rejects if a daemon cannot start. */
  broken = new Promise((_, reject) => (this.giveUp = reject));
  #armed = [];
  #up = new Set();

  disksOf = (host) => (host === 'master' ? this.nameDirs : ['data']).map((n) => this.disk(host, n));
  pause = (ms) => sleep(this.sim.clock, ms);

  /** Starts every daemon, and keeps it running. */
  supervise() {
    for (const host of this.hosts) {
      for (const disk of this.disksOf(host)) {
        disk.calls$.subscribe(() => {
          if (this.#armed[0]?.host === host && this.#armed[0].at-- === 0) this.strike(disk);
        });
      }
      this.#keepRunning(host).catch(this.giveUp);
    }
  }

  /** Each fault begins to count when the one before has struck, so it can hit the recovery. */
  arm(faults) {
    this.#armed = faults.map((fault) => ({ ...fault }));
  }

  /** Makes the next fault strike now. */
  strike(disk) {
    const { host, harm } = this.#armed.shift();
    this.strikes++;
    HARMS[harm](this, host, disk ?? this.disksOf(host)[0]);
  }

  /** Resolves when `host` next goes down. */
  downfall(host) {
    const isDown = ({ type, target }) => type === 'fault.injected' && target === host;
    return firstValueFrom(this.sim.events$.pipe(filter(isDown)));
  }

  /** Waits until every daemon is back, with room on its disks and no fault to come. */
  async heal() {
    do await this.pause(RESTART_MS / 2);
    while (this.#up.size < this.hosts.length);
    this.arm([]);
    for (const disk of this.hosts.flatMap(this.disksOf)) disk.makeRoom();
    await this.hdfs.admin.safeMode('wait');
  }

  async #keepRunning(host) {
    for (;;) {
      const down = this.downfall(host);
      await Promise.race([down, this.#live(host)]);
      this.#up.delete(host);
      await this.pause(RESTART_MS);
    }
  }

  /** One life of a daemon. One that gives up for lack of room is given some. */
  async #live(host) {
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

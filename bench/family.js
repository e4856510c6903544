/**
 * A process and all that descend from it. They are followed by parent, since task processes leave
 * their parent's process group.
 */
export class Family {
  /** The most that any one member has had resident. */
  peakBytes = 0;
  #cpuSecondsByPid;
  #unrelatedPids = new Set();
  #processes;

  /** @param processes - One of the listers in processes.js. */
  constructor(rootPid, processes) {
    this.#cpuSecondsByPid = new Map([[rootPid, 0]]);
    this.#processes = processes;
  }

  /** The CPU time of all members, each up to its last sample. */
  get cpuSeconds() {
    return [...this.#cpuSecondsByPid.values()].reduce((sum, seconds) => sum + seconds, 0);
  }

  /** Reads the process table once. A process that is not a descendant is not read again. */
  async sample() {
    const members = this.#cpuSecondsByPid;
    const unclassified = new Set(
      await this.#processes.list((pid) => !this.#unrelatedPids.has(pid)),
    );
    // A child may be listed before its parent, so passes go on until one finds no new member.
    for (let before = Infinity; unclassified.size < before;) {
      before = unclassified.size;
      for (const row of unclassified) {
        if (!members.has(row.pid) && !members.has(row.parent)) continue;
        members.set(row.pid, row.cpuSeconds);
        this.peakBytes = Math.max(this.peakBytes, row.residentBytes);
        unclassified.delete(row);
      }
    }
    for (const { pid } of unclassified) this.#unrelatedPids.add(pid);
  }
}

/**
 * A process and all that descend from it. They are followed by parent, since task processes leave
 * their parent's process group.
 */
export class Family {
  /** The most that any one member has had resident. */
  peakBytes = 0;
  #cpuSecondsByPid;
  #strangers = new Set();
  #processes;

  /** @param processes - One of the listers in processes.js. */
  constructor(rootPid, processes) {
    this.#cpuSecondsByPid = new Map([[rootPid, 0]]);
    this.#processes = processes;
  }

  /** The CPU time of all members, each up to the last look at it. */
  get cpuSeconds() {
    return [...this.#cpuSecondsByPid.values()].reduce((sum, seconds) => sum + seconds, 0);
  }

  /** Takes a look. A process found to be a stranger is not asked about again. */
  async sample() {
    const members = this.#cpuSecondsByPid;
    const unsorted = new Set(await this.#processes.list((pid) => !this.#strangers.has(pid)));
    // A child may be listed before its parent, so passes go on until one finds nobody.
    for (let before = Infinity; unsorted.size < before;) {
      before = unsorted.size;
      for (const row of unsorted) {
        if (!members.has(row.pid) && !members.has(row.parent)) continue;
        members.set(row.pid, row.cpuSeconds);
        this.peakBytes = Math.max(this.peakBytes, row.residentBytes);
        unsorted.delete(row);
      }
    }
    for (const { pid } of unsorted) this.#strangers.add(pid);
  }
}

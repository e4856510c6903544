/** Ends one fault. Safe to repeat. */
export type Undo = () => void;

/** The active faults that last until they are ended, such as partitions. */
export class Faults {
  private readonly active = new Map<Undo, { kind: string; hosts: readonly string[] }>();

  /** Records a fault. The returned function calls `end`, at most once. */
  add(kind: string, hosts: readonly string[], end: () => void): Undo {
    const undo = (): void => {
      if (this.active.delete(undo)) end();
    };
    this.active.set(undo, { kind, hosts });
    return undo;
  }

  /** Ends the faults that involve `host`, by default all. With `kind`, only those of that kind. */
  end(host?: string, kind?: string): void {
    for (const [undo, fault] of this.active) {
      const involvesHost = host === undefined || fault.hosts.includes(host);
      if (involvesHost && fault.kind === (kind ?? fault.kind)) undo();
    }
  }
}

/** Ends one fault. Safe to repeat. */
export type Undo = () => void;

/** The faults in force that last until they are ended. */
export class Faults {
  private readonly open = new Map<Undo, { kind: string; hosts: readonly string[] }>();

  /** Notes a fault that `end` ends, and returns the way to do so once. */
  add(kind: string, hosts: readonly string[], end: () => void): Undo {
    const undo = (): void => {
      if (this.open.delete(undo)) end();
    };
    this.open.set(undo, { kind, hosts });
    return undo;
  }

  /** Ends the faults that touch `host`, by default all. With `kind`, only those of that kind. */
  end(host?: string, kind?: string): void {
    for (const [undo, fault] of this.open) {
      const isHit = host === undefined || fault.hosts.includes(host);
      if (isHit && fault.kind === (kind ?? fault.kind)) undo();
    }
  }
}

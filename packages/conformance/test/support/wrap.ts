/** `inner`, with some of its members replaced. */
export function wrap<T extends object>(inner: T, changes: Partial<T>): T {
  return new Proxy(inner, {
    get(_, key) {
      if (key in changes) return changes[key];
      return typeof inner[key] === 'function' ? inner[key].bind(inner) : inner[key];
    },
  });
}

/** For a `catch`: answers one error code with `handle`, and passes the others on. */
export const onCode = (code, handle) => (error) =>
  error.code === code ? handle(error) : Promise.reject(error);

/** Lets other promises run for a while, as slow work would. */
export async function dawdle(turns) {
  for (let turn = 0; turn < turns; turn++) await undefined;
}

/**
 * Drives an adapter that uses nothing but promises. Once the event loop has had a turn, whatever is
 * still waiting waits forever, so a hang is found at once and for certain.
 */
export function untilIdle(trial) {
  return new Promise<void>((resolve, reject) => {
    trial().then(resolve, reject);
    setImmediate(() => reject(new Error('It hangs.')));
  });
}

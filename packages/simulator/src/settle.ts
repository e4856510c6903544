const waiters: (() => void)[] = [];
let channel: InstanceType<typeof MessageChannel> | undefined;

/** Calls `callback` once every promise that can settle has: a message arrives only after all of them. */
export function whenSettled(callback: () => void): void {
  const { port1, port2 } = (channel ??= new MessageChannel());
  port1.start();
  // A port keeps a process alive only while it has a listener.
  if (waiters.push(callback) === 1) port1.addEventListener('message', wake);
  port2.postMessage(null);
}

function wake(): void {
  waiters.shift()!();
  if (waiters.length === 0) channel!.port1.removeEventListener('message', wake);
}

import { Simulation } from '@howdah/simulator';

export const upTo = (length: number) => Array.from({ length }, (_, i) => i);
export const ascii = (text: string) => new TextEncoder().encode(text);
export const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

/** The state of a promise: 'pending', 'resolved' or the code of its error. */
export function watch(promise: Promise<unknown>) {
  const watched = { state: 'pending' };
  promise.then(
    () => (watched.state = 'resolved'),
    (error) => (watched.state = error.code),
  );
  return watched;
}

/** The distinct results of `attempt` over many seeds, sorted. */
export async function outcomes(attempt: (sim: Simulation) => Promise<unknown>, seeds = 60) {
  const seen = new Set();
  for (const seed of upTo(seeds)) seen.add(await attempt(new Simulation(seed)));
  return [...seen].sort();
}

/** A new connection between two hosts: the end that connected, and the end that was accepted. */
export async function connect(sim: Simulation, from = 'a', to = 'b') {
  let far;
  const { address } = await sim.run(
    sim
      .host(to)
      .environment()
      .transport.listen((end) => (far = end)),
  );
  const near = await sim.run(sim.host(from).environment().transport.connect(address));
  return { near, far, address };
}

/** Reads a connection to its end, in the background. */
export function drain(connection) {
  const read = { frames: [] as Uint8Array[], hasEnded: false };
  void (async () => {
    for (let frame; (frame = await connection.receive());) read.frames.push(frame);
    read.hasEnded = true;
  })();
  return read;
}

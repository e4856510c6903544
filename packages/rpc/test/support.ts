import {
  bytes,
  call,
  count,
  createSecret,
  credentialsFor,
  defineProtocol,
  implement,
  returns,
  RpcClient,
  serve,
  stream,
  type Handlers,
} from '@howdah/rpc';
import { Simulation } from '@howdah/simulator';
import * as z from 'zod/mini';

export const ADDRESS = 'server:8020';

const packet = z.object({ number: count, data: z.optional(bytes) });
export type Packet = z.infer<typeof packet>;

export const Demo = defineProtocol('Demo', {
  echo: call(z.unknown(), returns<unknown>()),
  whoAmI: call(z.object({}), returns<string>()),
  add: call(z.object({ a: count, b: count }), returns<number>()),
  work: call(z.unknown(), returns<unknown>()),
  pipe: stream(z.unknown(), returns<Packet>(), packet),
});

/** Never settles. */
export const forever = () => new Promise<never>(() => undefined);

export function demo(handlers: Partial<Handlers<typeof Demo>> = {}, options = {}) {
  const defaults: Handlers<typeof Demo> = {
    echo: (value) => value,
    whoAmI: (_, { user }) => user,
    add: ({ a, b }) => a + b,
    work: forever,
    async pipe(_, channel) {
      for await (const item of channel.items()) await channel.send(item);
    },
  };
  return implement(Demo, { ...defaults, ...handlers }, options);
}

/** A simulated server at ADDRESS, and a student's client on another host. */
export async function setUp(handlers: Partial<Handlers<typeof Demo>> = {}, options = {}) {
  const sim = new Simulation(1);
  const secret = createSecret('owner', sim.random);
  const start = (host = 'server', services = [demo(handlers, options)]) =>
    sim.run(
      serve(
        sim.host(host).environment(),
        { secret, name: 'demo', address: `${host}:8020` },
        services,
      ),
    );
  const clientWith = (credentials) => new RpcClient(sim.host('client').environment(), credentials);
  const server = await start();
  const client = clientWith(credentialsFor(secret, 'student'));
  /** The error that `work` fails with. */
  const failure = (work) =>
    sim.run(work).then(
      (value) => Promise.reject(new Error(`Expected an error, not ${String(value)}.`)),
      (error) => error,
    );
  return {
    sim,
    secret,
    server,
    client,
    stub: client.stub(Demo, ADDRESS),
    start,
    clientWith,
    failure,
  };
}

/** Every frame that arrives anywhere from now on. */
export function tap(sim: Simulation) {
  const frames: Uint8Array[] = [];
  sim.network.deliveries$.subscribe(({ frame }) => frames.push(frame));
  return frames;
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export const upTo = (length: number) => Array.from({ length }, (_, i) => i);

/**
 * Typed calls and flow-controlled streams over any transport, between callers who prove who they
 * are.
 *
 * @example
 * ```ts
 * const Greeter = defineProtocol('Greeter', {
 *   greet: call(z.object({ greeting: z.string() }), returns<string>()),
 * });
 *
 * const secret = createSecret('owner', environment.random);
 * const server = await serve(environment, { secret, name: 'greeter' }, [
 *   implement(Greeter, { greet: ({ greeting }, { user }) => `${greeting}, ${user}` }),
 * ]);
 *
 * const client = new RpcClient(environment, credentialsFor(secret, 'student'));
 * await client.stub(Greeter, server.address).greet({ greeting: 'Hello' }); // Hello, student
 * ```
 *
 * @packageDocumentation
 */
export { STREAM_WINDOW, type Channel } from './channel.js';
export { DEFAULT_TIMEOUT_MS, RpcClient } from './client.js';
export * from './credentials.js';
export { sleep, withDeadline } from './deadline.js';
export type { CallerEnvironment, Target } from './dialling.js';
export { RPC_VERSION } from './handshake.js';
export { unpack } from './packing.js';
export * from './protocol.js';
export { pullEach } from './pull.js';
export * from './server.js';
export { Signal } from './signal.js';
export type { Message } from './wire.js';

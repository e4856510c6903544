import type { Address, Connection, Listener, Transport, TransportFactory } from '@howdah/contracts';
import { clausesOn, type Trial } from '../clause.js';
import { expectBytes, expectEqual, Violation } from '../expect.js';
import { payload } from '../payloads.js';

/** Declares a clause of the transport's spec. */
export const clause = clausesOn<TransportSubject>();

/** The end that connected, and the end that was accepted. */
export type Ends = readonly [near: Connection, far: Connection];

/** A listener, with the connections that it has accepted. */
export interface Server {
  readonly listener: Listener;
  readonly accepted: readonly Connection[];
  /** Connects to it, by default from its own transport, and waits for it to accept. One at a time. */
  connectPair(from?: Transport): Promise<Ends>;
}

/** A fresh transport. What is opened through this is closed after the trial. */
export interface TransportSubject {
  readonly transport: Transport;
  readonly factory: TransportFactory;
  readonly trial: Trial;
  listen(address?: Address): Promise<Server>;
  connect(address: Address, from?: Transport): Promise<Connection>;
  /** A connection to a listener of its own. */
  pair(): Promise<Ends>;
}

/** Makes a {@link TransportSubject}. */
export async function openTransport(
  factory: TransportFactory,
  trial: Trial,
): Promise<TransportSubject> {
  const transport = await factory();

  async function connect(address: Address, from = transport): Promise<Connection> {
    const connection = await from.connect(address);
    trial.defer(() => connection.close());
    return connection;
  }

  async function listen(address?: Address): Promise<Server> {
    const accepted: Connection[] = [];
    let onAccept: ((connection: Connection) => void) | undefined;
    const listener = await transport.listen((connection) => {
      trial.defer(() => connection.close());
      accepted.push(connection);
      onAccept?.(connection);
    }, address);
    trial.defer(() => listener.close());
    const connectPair = async (from?: Transport): Promise<Ends> => {
      const far = new Promise<Connection>((resolve) => (onAccept = resolve));
      return [await connect(listener.address, from), await far];
    };
    return { listener, accepted, connectPair };
  }

  return {
    transport,
    factory,
    trial,
    listen,
    connect,
    pair: async () => (await listen()).connectPair(),
  };
}

/** Sends each frame, and waits for it before the next. */
export async function sendAll(to: Connection, frames: readonly Uint8Array[]): Promise<void> {
  for (const frame of frames) await to.send(frame);
}

/** Expects exactly these frames next. */
export async function expectFrames(at: Connection, frames: readonly Uint8Array[]): Promise<void> {
  for (const [index, frame] of frames.entries()) {
    expectBytes(`Frame ${index + 1} of ${frames.length}`, await at.receive(), frame);
  }
}

/** Expects frames sent from the first end to arrive at the second. */
export async function expectDelivered(
  [from, to]: Ends,
  frames: readonly Uint8Array[],
): Promise<void> {
  await Promise.all([sendAll(from, frames), expectFrames(to, frames)]);
}

/** Expects a frame to go one way, and another to come back. */
export async function expectRoundTrip([near, far]: Ends): Promise<void> {
  await expectDelivered([near, far], [payload(8, 1)]);
  await expectDelivered([far, near], [payload(8, 2)]);
}

/** Expects a `receive` to report that the connection has ended. */
export async function expectEnd(what: string, receiving: Promise<unknown>): Promise<void> {
  const result = await receiving.catch((cause: unknown) => {
    throw new Violation(`${what} should resolve to undefined, but rejects.`, { cause });
  });
  expectEqual(what, result, undefined);
}

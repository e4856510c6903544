import { tmpdir } from 'node:os';
import type { Address, Connection } from '@howdah/contracts';
import { expectBytes } from '../expect.js';
import { underClause } from '../problems.js';
import { startSecondProcess, type RemoteCalls } from '../remote/second-process.js';
import type { Behaviour } from './behaviours.js';
import { listenForNames, type NamingServer } from './named-connections.js';
import type { RemoteTransport } from './remote.js';
import type { Side, TransportSubject } from './subject.js';

/** A second process with a listener, and a listener of ours for it to call. */
export interface Peer {
  readonly remote: RemoteCalls<RemoteTransport>;
  /** Where it listens. */
  readonly address: Address;
  /** Where we listen. */
  readonly server: NamingServer;
  /** Our end of a new connection, of which we are `side`. The peer's end does as `behaviour` says. A caller may name another of its addresses. */
  open(side: Side, behaviour: Behaviour, at?: Address): Promise<Connection>;
  /** Stops the process, or lets it go on. */
  signal(name: 'SIGSTOP' | 'SIGCONT'): void;
  /** Sends SIGKILL, and resolves once the process is gone. */
  kill(): Promise<void>;
}

/** Starts a {@link Peer}. */
export async function startPeer(subject: TransportSubject): Promise<Peer> {
  const server = await listenForNames(subject);
  // The processes of a cluster share a temporary folder, and a transport may meet there.
  const second = await startSecondProcess<RemoteTransport>('transport', subject.trial, {
    TMPDIR: tmpdir(),
  });
  const { remote } = second;
  const address = await underClause('NET-2', () => remote.listen());
  let opened = 0;

  async function call(behaviour: Behaviour, at = address): Promise<Connection> {
    const near = await subject.connect(at);
    await near.send(new TextEncoder().encode(behaviour));
    expectBytes("The second process's answer", await near.receive(), new Uint8Array(0));
    return near;
  }

  async function beCalled(behaviour: Behaviour): Promise<Connection> {
    const name = `peer ${++opened}`;
    await remote.connect(server.listener.address, name, behaviour);
    return server.accepted(name);
  }

  return {
    remote,
    address,
    server,
    open: (side, behaviour, at) =>
      underClause('NET-8', () => (side === 'caller' ? call(behaviour, at) : beCalled(behaviour))),
    signal: (name) => void process.kill(second.pid, name),
    kill: () => second.kill(),
  };
}

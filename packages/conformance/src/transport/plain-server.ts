import type { Connection, Listener, Transport } from '@howdah/contracts';
import type { Ends } from './deliveries.js';

/** A listener that, unlike the subject's, keeps no connection. */
export interface PlainServer {
  readonly listener: Listener;
  connectPair(): Promise<Ends>;
}

/** Makes a {@link PlainServer}. */
export async function listenPlainly(transport: Transport): Promise<PlainServer> {
  let onAccept: ((far: Connection) => void) | undefined;
  const listener = await transport.listen((far) => (onAccept ? onAccept(far) : far.close()));
  async function connectPair(): Promise<Ends> {
    const far = new Promise<Connection>((resolve) => (onAccept = resolve));
    const ends = [await transport.connect(listener.address), await far] as const;
    onAccept = undefined;
    return ends;
  }
  return { listener, connectPair };
}

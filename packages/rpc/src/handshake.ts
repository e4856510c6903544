/*
 * Each end proves that it holds the caller's key, and the key is never sent:
 *
 *   caller                                            server
 *     | -- version, user, server's address, challenge -> |
 *     | <------------------- challenge ----------------- |
 *     | -- HMAC(key, "caller", all of the above) ------> |
 *     | <- HMAC(key, "server", all of the above) ------- |
 *
 * The proofs cover the server's address, so whoever takes over a dead daemon's port cannot pass a
 * caller's proof on to a live daemon.
 */
import { HowdahError, type Address, type Connection, type Random } from '@howdah/contracts';
import * as z from 'zod/mini';
import { hmacSha256 } from '#hmac';
import { compiledIfBusy } from './compiled-schemas.js';
import { credentialsFor, type ClusterSecret, type Credentials } from './credentials.js';
import { pack, unpack } from './packing.js';
import { bytes, type Schema } from './schemas.js';

/** It rises with each change that keeps one version of Howdah from understanding another's calls. */
export const RPC_VERSION = 3;
const CHALLENGE_BYTES = 16;
/** The most memory that an unauthenticated caller can make a server use. */
const MAX_STEP_BYTES = 1024;

const helloStep = z.object({
  version: z.int(),
  user: z.string(),
  address: z.string(),
  challenge: bytes,
});
const laterStep = z.union([z.object({ value: bytes }), z.object({ refusal: z.string() })]);

/**
 * The caller's half.
 * @throws `UNAUTHENTICATED` if either proof fails; `CONNECTION_LOST`
 */
export async function proveToServer(
  connection: Connection,
  address: Address,
  { user, key }: Credentials,
  random: Random,
): Promise<void> {
  const hello = { version: RPC_VERSION, user, address, challenge: random.bytes(CHALLENGE_BYTES) };
  await connection.send(pack(hello));
  const challenge = await receiveValue(connection, address);
  await connection.send(pack({ value: proof(key, 'caller', hello, challenge) }));
  if (!isSame(await receiveValue(connection, address), proof(key, 'server', hello, challenge))) {
    throw new HowdahError('UNAUTHENTICATED', `${address} is not a daemon of this cluster.`);
  }
}

/**
 * The server's half. Resolves to the name that the caller proved.
 * @throws `UNAUTHENTICATED`, `CONNECTION_LOST`
 */
export async function authenticate(
  connection: Connection,
  address: Address,
  secret: ClusterSecret,
  random: Random,
): Promise<string> {
  const refuse = async (refusal: string): Promise<never> => {
    await connection.send(pack({ refusal }));
    throw new HowdahError('UNAUTHENTICATED', refusal);
  };
  const hello = await receiveStep(connection, helloStep, 'A caller');
  if (hello.version !== RPC_VERSION)
    return refuse('The two ends run different versions of Howdah.');
  if (hello.address !== address)
    return refuse(`This daemon must be called at the address ${address}.`);
  // Two such names can encode alike, and would then share a key.
  if (!hello.user.isWellFormed()) return refuse("The user's name is not valid Unicode.");

  const { key } = credentialsFor(secret, hello.user);
  const challenge = random.bytes(CHALLENGE_BYTES);
  await connection.send(pack({ value: challenge }));
  if (!isSame(await receiveValue(connection, 'A caller'), proof(key, 'caller', hello, challenge))) {
    return refuse("The caller does not hold this cluster's secret.");
  }
  await connection.send(pack({ value: proof(key, 'server', hello, challenge) }));
  return hello.user;
}

function proof(
  key: Uint8Array,
  role: 'caller' | 'server',
  hello: z.infer<typeof helloStep>,
  challenge: Uint8Array,
): Uint8Array {
  return hmacSha256(key, pack([role, hello.user, hello.address, hello.challenge, challenge]));
}

/** Takes the same time wherever the two differ, so that the time taken reveals nothing. */
function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.reduce((bits, byte, i) => bits | (byte ^ (b[i] ?? 0)), 0) === 0;
}

async function receiveValue(connection: Connection, peer: string): Promise<Uint8Array> {
  const step = await receiveStep(connection, laterStep, peer);
  if ('value' in step) return step.value;
  throw new HowdahError('UNAUTHENTICATED', `${peer} refused the connection. ${step.refusal}`);
}

async function receiveStep<T>(connection: Connection, schema: Schema<T>, peer: string): Promise<T> {
  const frame = await connection.receive(MAX_STEP_BYTES);
  if (!frame) {
    const causes = 'It has stopped, or runs another version of Howdah.';
    throw new HowdahError(
      'CONNECTION_LOST',
      `${peer} closed the connection during the handshake. ${causes}`,
    );
  }
  try {
    if (frame.length > MAX_STEP_BYTES) throw new RangeError('The frame is too long.');
    return compiledIfBusy(schema).parse(unpack(frame));
  } catch (cause) {
    throw new HowdahError('UNAUTHENTICATED', `${peer} does not speak Howdah's RPC.`, { cause });
  }
}

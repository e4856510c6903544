import { HowdahError, type Storage } from '@howdah/contracts';
import { findCorruptChunk } from '@howdah/io';
import type { ReadPacket } from '../protocol/transfer-protocol.js';
import type { ReplicaMeta } from './replica-meta.js';

const PACKET_BYTES = 128 * 1024;
const PACKETS_PER_READ = 8;

/**
 * The whole chunks that overlap bytes `start` to `end` of a replica, with their stored checksums.
 * @throws `CORRUPT_DATA` if the file is too short.
 */
export async function* readPackets(
  storage: Storage,
  name: string,
  meta: ReplicaMeta,
  start: number,
  end: number,
): AsyncGenerator<ReadPacket, void> {
  const { chunkBytes } = meta;
  const packetBytes = Math.ceil(PACKET_BYTES / chunkBytes) * chunkBytes;
  const limit = Math.min(meta.sizeBytes, Math.ceil(end / chunkBytes) * chunkBytes);
  for (let at = start - (start % chunkBytes); at < limit;) {
    const length = Math.min(PACKETS_PER_READ * packetBytes, limit - at);
    const bytes = await storage.read(name, at, length);
    if (bytes.length < length) {
      throw new HowdahError('CORRUPT_DATA', `${name} ends at offset ${at + bytes.length}.`);
    }
    for (let from = 0; from < length; from += packetBytes) {
      const data = bytes.subarray(from, from + packetBytes);
      yield { offset: at, data, checksums: meta.checksums(at, at + data.length), chunkBytes };
      at += data.length;
    }
  }
}

/**
 * Checks bytes against their checksums.
 * @throws `CORRUPT_DATA`
 */
export function verifyPacket({ offset, data, checksums, chunkBytes }: ReadPacket): void {
  const corrupt = findCorruptChunk(data, checksums, chunkBytes);
  if (corrupt === undefined) return;
  throw new HowdahError('CORRUPT_DATA', `Checksum error at offset ${offset + corrupt}.`);
}

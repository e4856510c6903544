/*
 * Hadoop's variable-length integers. From -112 to 127 a number is one byte. Otherwise the first
 * byte tells the sign and how many big-endian bytes follow; a negative number is complemented.
 */
import type { ByteWriter } from './byte-writer.js';

/** Adds a 32-bit integer as a VInt. */
export function writeVInt(value: number, out: ByteWriter): void {
  if (value >= -112 && value <= 127) return out.writeByte(value);
  const magnitude = value < 0 ? ~value : value;
  const count = 4 - (Math.clz32(magnitude) >> 3);
  out.writeByte((value < 0 ? -120 : -112) - count);
  for (let i = count - 1; i >= 0; i--) out.writeByte(magnitude >> (8 * i));
}

/** Adds a 64-bit integer as a VLong. */
export function writeVLong(value: bigint, out: ByteWriter): void {
  if (value >= -112n && value <= 127n) return out.writeByte(Number(value));
  const magnitude = value < 0n ? ~value : value;
  const count = Math.ceil(magnitude.toString(16).length / 2);
  out.writeByte((value < 0n ? -120 : -112) - count);
  for (let i = count - 1; i >= 0; i--) out.writeByte(Number((magnitude >> BigInt(8 * i)) & 0xffn));
}

/** The length of the VInt or VLong at `at`. */
export function vintSize(bytes: Uint8Array, at: number): number {
  const first = signed(bytes[at]!);
  if (first >= -112) return 1;
  return (first < -120 ? -119 : -111) - first;
}

/** The VInt at `at`. */
export function readVInt(bytes: Uint8Array, at: number): number {
  const first = signed(bytes[at]!);
  if (first >= -112) return first;
  let magnitude = 0;
  for (let i = 1; i < vintSize(bytes, at); i++) magnitude = (magnitude << 8) | bytes[at + i]!;
  return first < -120 ? ~magnitude : magnitude;
}

/** The VLong at `at`. */
export function readVLong(bytes: Uint8Array, at: number): bigint {
  const first = signed(bytes[at]!);
  if (first >= -112) return BigInt(first);
  let magnitude = 0n;
  for (let i = 1; i < vintSize(bytes, at); i++)
    magnitude = (magnitude << 8n) | BigInt(bytes[at + i]!);
  return first < -120 ? ~magnitude : magnitude;
}

function signed(byte: number): number {
  return (byte << 24) >> 24;
}

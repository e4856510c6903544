import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { FrameDecoder, headerOf } from '../src/framing.js';

const wireOf = (frames) => Buffer.concat(frames.flatMap((frame) => [headerOf(frame), frame]));

test('the frames do not depend on where the chunks end', () => {
  const frameLists = fc.array(fc.uint8Array({ maxLength: 300, size: 'max' }));
  const chunkSizeLists = fc.array(fc.oneof(fc.nat(4), fc.nat(400)), { minLength: 1 });
  fc.assert(
    fc.property(frameLists, chunkSizeLists, (frames, chunkSizes) => {
      const wire = wireOf(frames);
      const decoder = new FrameDecoder();
      const decoded = [];
      for (let at = 0, turn = 0; at < wire.length; turn++) {
        decoder.push(wire.subarray(at, (at += 1 + chunkSizes[turn % chunkSizes.length])));
        for (let frame; (frame = decoder.next(300)) !== 'incomplete';) decoded.push(frame);
      }
      expect(decoded).toEqual(frames);
    }),
  );
});

test('a frame within one chunk is a view of it', () => {
  const chunk = new Uint8Array(wireOf([Uint8Array.of(1), Uint8Array.of(2, 3)]));
  const decoder = new FrameDecoder();
  decoder.push(chunk);
  expect(decoder.next(10).buffer).toBe(chunk.buffer);
  expect(decoder.next(10).buffer).toBe(chunk.buffer);
});

test.each([0x0000_0401, 0x8000_0000, 0xffff_ffff])(
  'no room is made for a length of %d',
  (length) => {
    const chunk = Buffer.alloc(10);
    chunk.writeUInt32BE(length);
    const decoder = new FrameDecoder();
    decoder.push(chunk);
    const allocate = vi.spyOn(Buffer, 'allocUnsafe');
    const [result, allocations] = [decoder.next(1024), allocate.mock.calls.length];
    allocate.mockRestore();
    expect([result, allocations]).toEqual(['too large', 0]);
  },
);

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hmacSha256 as portable } from '../src/hmac.js';
import { hmacSha256 as native } from '../src/hmac.node.js';

test("Node's HMAC gives what the portable one does, as a plain array", () => {
  const bytes = fc.uint8Array({ maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(bytes, bytes, (key, message) => {
      expect(native(key, message)).toStrictEqual(portable(key, message));
    }),
  );
});

import { hasCode, HowdahError, isHowdahError, messageOf } from '@howdah/contracts';
import { expect, test } from 'vitest';

test("an error from an adapter's own copy of the package is recognised", () => {
  const foreign = Object.assign(new Error('Gone.'), { name: 'HowdahError', code: 'NOT_FOUND' });
  expect([foreign, new HowdahError('CLOSED', 'Shut.')].map(isHowdahError)).toEqual([true, true]);
  expect([new Error('Plain.'), { name: 'HowdahError' }, null].some(isHowdahError)).toBe(false);
});

test('anything that was thrown can be asked for its code and its message', () => {
  const thrown = [
    new HowdahError('CLOSED', 'Shut.'),
    new HowdahError('IO_ERROR', 'Bad.'),
    'text',
    null,
    undefined,
  ];
  expect(thrown.map((error) => hasCode(error, 'NOT_FOUND', 'CLOSED'))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
  expect(thrown.map(messageOf)).toEqual(['Shut.', 'Bad.', 'text', 'null', 'undefined']);
});

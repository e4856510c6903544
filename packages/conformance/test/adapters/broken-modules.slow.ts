import { conform } from '@howdah/conformance';
import { expect, test } from 'vitest';
import { brokenModules } from '../support/broken-modules.js';

const PROFILES = { FIFO: 'fifo', FAIR: 'fair', CAP: 'capacity' };

// Most of them wait more than they work.
test.concurrent.each(brokenModules)('$id fails one that $mistake', async ({ port, id, module }) => {
  const [result] = await conform({ port, module, only: id, profile: PROFILES[id.split('-')[0]] });
  expect(result.status).toBe('failed');
  // That would be a bug in the broken adapter, and not the mistake that it is meant to show.
  expect(result.problem).not.toMatch(/TypeError|ReferenceError/);
});

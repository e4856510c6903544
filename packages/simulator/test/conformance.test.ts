import { storageSuite, transportSuite } from '@howdah/conformance';
import { describe, test } from 'vitest';
import { simulatedDisk, simulatedNetwork } from './subjects.js';

describe('the simulated network', () =>
  transportSuite({ test, strict: true, quick: true, ...simulatedNetwork() }));
describe('the simulated disk', () =>
  storageSuite({ test, strict: true, quick: true, ...simulatedDisk() }));

import { transportSuite } from '@howdah/conformance';
import factory from '@howdah/transport-tcp';
import { test } from 'vitest';

transportSuite({ test, factory, strict: true, quick: true });

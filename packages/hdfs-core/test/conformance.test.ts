import { fileSystemSuite, hdfsFixture } from '@howdah/conformance';
import { test } from 'vitest';

fileSystemSuite({ test, factory: hdfsFixture, strict: true, quick: true });

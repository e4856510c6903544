import { storageSuite } from '@howdah/conformance';
import factory from '@howdah/storage-disk';
import { test } from 'vitest';

storageSuite({ test, factory, strict: true, quick: true });

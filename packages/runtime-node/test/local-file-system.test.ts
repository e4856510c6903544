import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { fileSystemSuite } from '@howdah/conformance';
import { test } from 'vitest';
import { localFileSystem } from '../src/local-file-system.js';

fileSystemSuite({
  test,
  strict: true,
  factory() {
    const root = mkdtempSync(resolve(tmpdir(), 'howdah-local-'));
    const close = () => rmSync(root, { recursive: true });
    return { fileSystem: localFileSystem({ blockSizeBytes: 4096 }), root, close };
  },
});

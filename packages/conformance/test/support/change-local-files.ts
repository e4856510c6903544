import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { localFileSystem } from '@howdah/fs-local';
import { wrap } from './wrap.js';

/** This machine's files, which a second process can open too, with some members replaced. */
export const localFiles =
  (change) =>
  ({ location = undefined } = {}) => {
    const root = location ?? mkdtempSync(`${tmpdir()}/howdah-`);
    const inner = localFileSystem();
    const close = () => location ?? rmSync(root, { recursive: true });
    return { fileSystem: wrap(inner, change(inner)), root, location: root, close };
  };

// Redraws docs/diagrams, which a git host and the tarball show. The site draws its own.
import { join } from 'node:path';
import { write } from '../build/files.js';
import { drawDiagrams } from './draw.js';

const root = join(import.meta.dirname, '../..');
for (const [path, svg] of await drawDiagrams(root)) write(join(root, path), `${svg}\n`);

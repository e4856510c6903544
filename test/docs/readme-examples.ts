import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../package/checkout.js';

/**
 * The examples in a package's README. Each is a whole program, and `printed` is what the comments
 * after its `console.log` calls promise.
 */
export function readmeExamples(folder) {
  const readme = readFileSync(join(ROOT, folder, 'README.md'), 'utf8');
  return [...readme.matchAll(/^```[jt]s\n([^]*?)^```/gm)].map(([, code]) => ({
    code,
    printed: [...code.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(([, line]) => line).join(''),
    imports: [...code.matchAll(/ from '(?!node:)((?:@[\w-]+\/)?\w[\w.-]*)/g)].map(
      ([, name]) => name,
    ),
  }));
}

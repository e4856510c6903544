import { defineConfig, type Options } from 'tsup';
import { browserBundles } from '../../tsup.browser.js';
import workspace from '../../tsup.package.js';

export default defineConfig([
  { ...(workspace as Options), entry: ['src/index.ts', 'src/views.ts'], clean: ['!browser/**'] },
  browserBundles('.'),
]);

// Installs the build tools if they are missing, so that `npm start` and `npm test` work on a bare
// clone, and so that an install from a git URL works even with NODE_ENV=production.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const tools = ['tsup', 'turbo', 'typescript', 'vitest', '@howdah/cli'];

if (!tools.every((tool) => existsSync(new URL(`node_modules/${tool}`, root)))) {
  const flags = ['--include=dev', '--ignore-scripts', '--global=false', '--dry-run=false'];
  const { status } = spawnSync('npm', ['ci', ...flags, '--no-audit', '--no-fund'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}

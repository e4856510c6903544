// Runs in a workspace before npm packs it: builds its code and its types, and adds the licence.
import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
// The npm that packs passes its options down, and `--workspaces` would change what the builds do.
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_config_/i.test(name));
const tasks = [`${process.env.npm_package_name}#build`, '//#types'];

execFileSync('npm', ['run', '-s', 'turbo', '--', ...tasks], {
  cwd: root,
  env: Object.fromEntries(inherited),
  stdio: ['ignore', 2, 2],
});
copyFileSync(join(root, 'LICENSE'), 'LICENSE');

#!/usr/bin/env node
import { howdah } from './index.js';

if (process.platform === 'win32') {
  const remedy = 'Run it inside WSL2: https://learn.microsoft.com/windows/wsl/install';
  console.error(`howdah: Howdah does not run on native Windows. ${remedy}`);
  process.exit(1);
}

// A reader that has seen enough, as `head` does, is no fault of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'EIO') return;
    if (stream === process.stdout) process.stderr.write(`howdah: cannot print. ${error.message}\n`);
    process.exit(1);
  });
}

const code = await howdah(process.argv.slice(2));
// A job's top-level code runs here too, and a timer that it left must not keep the command alive.
process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));

import { failureCodesOf } from './exit-codes.js';
import { howdah } from './program.js';

/**
 * Runs the command with this process's arguments, and then exits with the command's exit code.
 * @param afterWork - As for {@link howdah}.
 */
export async function main(afterWork?: (name: string) => void): Promise<void> {
  if (process.platform === 'win32') {
    const advice = 'Run it inside WSL2: https://learn.microsoft.com/windows/wsl/install';
    console.error(`howdah: Howdah does not run on native Windows. ${advice}`);
    process.exit(1);
  }

  const args = process.argv.slice(2);
  const { failed } = failureCodesOf(args);
  // Node would exit with 1, which these commands use for an answer.
  if (failed !== 1) {
    process.on('uncaughtException', (error) => {
      console.error(error);
      process.exit(failed);
    });
  }

  // It is not an error when the reader closes the pipe early, as `head` does.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE' || error.code === 'EIO') return;
      if (stream === process.stdout)
        process.stderr.write(`howdah: cannot print. ${error.message}\n`);
      process.exit(failed);
    });
  }

  const code = await howdah(args, afterWork);
  // A job's top-level code runs here too, and a timer that it left must not keep the command alive.
  process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));
}

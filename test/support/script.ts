import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';

/**
 * Runs `source` in a Node process of its own, which is killed when the test ends. It may import the
 * packages by name, or anything by its path from the top of the repository.
 * @param setUp - A shell command to run first, such as `ulimit`.
 */
export function startScript(source: string, setUp = 'true') {
  const { outputFiles } = buildSync({
    stdin: { contents: source, resolveDir: `${import.meta.dirname}/../..` },
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    conditions: ['howdah-source'],
  });
  const command = `${setUp} && exec "$0" --input-type=module --eval "$1"`;
  const child = spawn('sh', ['-c', command, process.execPath, outputFiles[0].text], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit').then(([code]) => code);
  onTestFinished(() => (child.kill('SIGKILL'), exited));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, exited, nextLine: async () => (await lines.next()).value };
}

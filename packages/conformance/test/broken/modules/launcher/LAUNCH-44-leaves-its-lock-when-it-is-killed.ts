import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const lock = `${options.directory}/lock`;
  mkdirSync(options.directory, { recursive: true });
  writeFileSync(lock, '', { flag: 'wx' });
  const inner = inProcessDiskLauncher(options);
  return { ...inner, close: () => inner.close().finally(() => rmSync(lock, { force: true })) };
};

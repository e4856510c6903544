// Makes the disk's temporary folders behave as a Windows drive does under WSL2, so that the suite
// also reaches the code for such a drive. The locations that the suite chooses stay as they are.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Server } from 'node:net';

const isOnDrive = (path) => String(path).includes('/howdah-storage-');
const errorOf = (code) => Object.assign(new Error(code), { code });

/** The drive holds no sockets, cannot sync a folder, and refuses each rename at first. */
export function useWindowsDrive() {
  if (globalThis.usesWindowsDrive) return;
  globalThis.usesWindowsDrive = true;
  const [{ listen }, { fsync }, { rename }] = [Server.prototype, fs, fs.promises];

  Server.prototype.listen = function (path, ...rest) {
    if (!isOnDrive(path)) return listen.call(this, path, ...rest);
    process.nextTick(() => this.emit('error', errorOf('ENOTSUP')));
    return this;
  };

  let syncs = 0;
  fs.fsync = (descriptor, callback) => {
    const isFolder = fs.fstatSync(descriptor).isDirectory();
    if (!isFolder || !isOnDrive(fs.readlinkSync(`/proc/self/fd/${descriptor}`)))
      return fsync(descriptor, callback);
    const codes = ['EINVAL', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS'];
    process.nextTick(callback, errorOf(codes[syncs++ % codes.length]));
  };

  let renames = 0;
  const refused = new Set();
  fs.promises.rename = async (from, to) => {
    if (!isOnDrive(from) || from.includes('/.lock') || refused.delete(from))
      return rename(from, to);
    refused.add(from);
    throw errorOf(['EACCES', 'EPERM', 'EBUSY'][renames++ % 3]);
  };
  syncBuiltinESMExports();
}

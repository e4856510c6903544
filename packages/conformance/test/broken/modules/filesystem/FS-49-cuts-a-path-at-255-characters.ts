import { fileSystem } from '../../../support/change-file-system.js';

const cut = (path) => path.slice(0, 255);

export default fileSystem((inner) => ({
  create: (path, options) => inner.create(cut(path), options),
  read: (path, range) => inner.read(cut(path), range),
}));

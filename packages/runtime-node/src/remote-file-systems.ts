import type { RemoteFileSystems } from '@howdah/contracts';
import { findLogin, webHdfs } from '@howdah/webhdfs';

/** Other clusters' files, over WebHDFS, with the tokens in this process's environment. */
export const remoteFileSystems: RemoteFileSystems = {
  logIn: (authority, user) => findLogin(authority, user),
  open: (authority, login) => webHdfs({ ...login, authority }),
};

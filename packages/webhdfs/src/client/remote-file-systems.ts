import type { Configuration, FileSystem, RemoteFileSystems, RemoteLogins } from '@howdah/contracts';
import { findLogin } from './login.js';
import { webHdfs } from './client.js';

/** Other clusters' files, over WebHDFS, with the tokens in this process's environment. */
export const remoteFileSystems: RemoteFileSystems = {
  logIn: (authority, user) => findLogin(authority, user),
  open: (authority, login, conf) => webHdfs({ ...login, authority, conf }),
};

/** The file system of each cluster for which there is a login. */
export function openRemotes(logins: RemoteLogins = {}, conf?: Configuration): FileSystem[] {
  return Object.entries(logins).map((entry) => remoteFileSystems.open(...entry, conf));
}

/**
 * The WebHDFS client alone, for a program such as a task, which serves nothing.
 *
 * @module
 */
export { webHdfs, WebHdfsClient, type WebHdfsClientOptions } from './client/client.js';
export { findLogin, servicesOf } from './client/login.js';
export { openRemotes, remoteFileSystems } from './client/remote-file-systems.js';
export type { WebHdfsStatus } from './client/replies.js';

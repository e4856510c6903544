/**
 * WebHDFS, Hadoop's REST interface to HDFS: the web server that each daemon runs, its tokens, and a
 * client that is a `FileSystem`.
 *
 * @example
 * ```ts
 * const token = issueToken(secret, { user: 'student', expiresMs: Date.now() + 60_000 });
 * verifyToken(secret, token).user; // student
 * ```
 *
 * @packageDocumentation
 */
export { hostOf, portOf } from './http/address.js';
export { listenHttp, type HttpOptions, type HttpServer } from './http/listen.js';
export { issueToken, verifyToken, type NewToken, type TokenClaims } from './tokens/delegation.js';
export { credentialsFile } from './tokens/hadoop-token.js';

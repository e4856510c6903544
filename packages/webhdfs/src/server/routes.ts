import {
  HowdahError,
  isHowdahError,
  messageOf,
  reporter,
  type Environment,
  type NodeLocation,
} from '@howdah/contracts';
import { connectHdfs } from '@howdah/hdfs-core';
import { credentialsFor, type ClusterSecret, type Target } from '@howdah/rpc';
import type { FastifyInstance } from 'fastify';
import { remoteException } from '../protocol/remote-exception.js';
import { PREFIX } from '../protocol/url.js';
import { authenticate } from './authenticate.js';
import { changingOperations } from './changing.js';
import { Clients } from './clients.js';
import { Exchange } from './exchange.js';
import { lookingOperations } from './looking.js';
import type { Operations } from './operation.js';
import { badValue, Query } from './query.js';
import { redirectingOperations } from './redirects.js';
import { transferOperations } from './transfers.js';

/** What a daemon serves WebHDFS with. */
export interface WebHdfsOptions {
  /** Its world. */
  readonly environment: Environment;
  /** Checks tokens, and gives each caller's credentials. */
  readonly secret: ClusterSecret;
  /** Where the NameNode is. */
  readonly nameNode: Target;
  /** Where it stands, if it is a DataNode. Without this it serves the NameNode's operations. */
  readonly location?: NodeLocation;
  /** Whether a request with no token is believed about its `user.name`. */
  readonly trustsUserName?: boolean;
}

/** Adds `/webhdfs/v1` to a NameNode's or a DataNode's web server. */
export function mountWebHdfs(app: FastifyInstance, options: WebHdfsOptions): void {
  const { environment, secret, nameNode, location, trustsUserName } = options;
  const report = reporter(environment, location ? `datanode:${location.host}` : 'namenode');
  const operations = location
    ? transferOperations(typeof nameNode === 'string' ? () => nameNode : nameNode)
    : { ...lookingOperations, ...changingOperations, ...redirectingOperations };
  const clients = new Clients((user) =>
    connectHdfs(environment, { nameNode, location, credentials: credentialsFor(secret, user) }),
  );

  async function serve(method: string, url: string, exchange: Exchange): Promise<void> {
    let known: { operation: string; path: string; user: string } | undefined;
    try {
      const query = new Query(url);
      const user = authenticate(query, secret, trustsUserName);
      const { path } = query;
      const operation = query.required('op').toUpperCase();
      const perform = find(operations, method, operation);
      const call = (known = { operation, path, user });
      await clients.as(user, async (hdfs) => {
        const answer = (await perform({ hdfs, path, query, body: exchange.body() })) ?? {};
        await exchange.send(answer);
        report({ type: 'webhdfs.answered', ...call, status: answer.status ?? 200 });
      });
    } catch (error) {
      const { status, body } = remoteException(error);
      const reason = messageOf(error);
      if (!known) report({ type: 'http.refused', reason });
      else {
        const sent = exchange.hasBegun ? 200 : status;
        report({ type: 'webhdfs.answered', ...known, status: sent, reason });
      }
      if (!exchange.hasBegun) await exchange.send({ status, json: body });
    }
  }

  app.addHook('onClose', () => clients.close());
  void app.register(async (scope) => {
    // A body is a file's bytes, whatever type it claims to be.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_, __, done) => done(null));
    scope.setErrorHandler((error, _, reply) => {
      const refusal = isHowdahError(error)
        ? error
        : new HowdahError('INVALID_ARGUMENT', messageOf(error));
      const { status, body } = remoteException(refusal);
      return reply.code(status).header('connection', 'close').send(body);
    });
    for (const route of [PREFIX, `${PREFIX}/*`]) {
      scope.all(route, ({ method, url, raw }, reply) =>
        serve(method, url, new Exchange(raw, reply.hijack().raw)),
      );
    }
  });
}

function find(operations: Operations, method: string, operation: string): Operations[string] {
  const found = operations[`${method} ${operation}`];
  if (found) return found;
  const keys = Object.keys(operations);
  const other = keys.find((key) => key.endsWith(` ${operation}`));
  if (other) return badValue('op', `Send it as ${other}.`);
  // The word itself is not repeated: a slip in a query may have joined a token to it.
  return badValue('op', `This server has only ${keys.join(', ')}.`);
}

import type { RequestListener, Server } from 'node:http';
import { hostname } from 'node:os';
import { HowdahError } from '@howdah/contracts';
import Fastify from 'fastify';
import { remoteException } from '../protocol/remote-exception.js';
import type { HttpOptions } from './options.js';
import { PROTECTIVE_HEADERS, crossOriginProblem } from './origin-guard.js';

// Declared here, so that the published types do not extend Fastify's.
declare module 'fastify' {
  interface FastifyContextConfig {
    /**
     * Lets a link on another origin's page lead to this route, as one daemon's pages lead to
     * another's. Only for a `GET` that changes nothing.
     */
    isLinkTarget?: boolean;
  }
}

/** A Fastify app with the guard before every route. It has no logger, since URLs hold tokens. */
export async function buildApp(server: Server, options: HttpOptions): Promise<RequestListener> {
  const { bindHost, advertisedHost, hostNames = [], report } = options;
  const names = ['localhost', hostname(), bindHost, advertisedHost ?? bindHost, ...hostNames];
  const known = new Set(names.map((name) => name.toLowerCase()));
  const app = Fastify({
    serverFactory: () => server,
    // Fastify's own answers quote the URL.
    frameworkErrors(_, __, reply) {
      const problem = 'The path is not percent-encoded UTF-8. Write a % in a name as %25.';
      const { status, body } = remoteException(new HowdahError('INVALID_ARGUMENT', problem));
      reply.raw.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    },
  });
  app.setNotFoundHandler((_, reply) => reply.code(404).send('There is nothing at this path.\n'));
  app.addHook('onRequest', async ({ method, headers, routeOptions }, reply) => {
    const { isLinkTarget = false } = routeOptions.config;
    const reason = crossOriginProblem({ method, headers, isLinkTarget }, known);
    if (reason === undefined) return undefined;
    report({ type: 'http.refused', reason });
    const { status, body } = remoteException(new HowdahError('UNAUTHENTICATED', reason));
    return reply.code(status).header('connection', 'close').send(body);
  });
  await options.mount(app);
  await app.ready();
  server.once('close', () => void app.close());
  return (request, response) => {
    for (const [name, value] of Object.entries(PROTECTIVE_HEADERS)) response.setHeader(name, value);
    app.routing(request, response);
  };
}

/* Loaded at a daemon's first HTTP request, and not before. */
import type { FastifyInstance } from 'fastify';
import type { DaemonContext } from './context.js';

/** Adds what a daemon of this role serves over HTTP. */
export async function mountRoutes(app: FastifyInstance, { own }: DaemonContext): Promise<void> {
  app.get('/status', () => ({ role: own.role }));
}

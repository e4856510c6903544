/* Loaded at a daemon's first HTTP request, and not before. */
import { mountPages } from '@howdah/web-ui';
import { mountWebHdfs } from '@howdah/webhdfs';
import type { FastifyInstance } from 'fastify';
import { lookUp } from '../folder/masters.js';
import type { DaemonContext } from './context.js';
import { pagesSite } from './pages-site.js';

/** Adds what a daemon of this role serves over HTTP. */
export async function mountRoutes(app: FastifyInstance, context: DaemonContext): Promise<void> {
  const { own, folder, environment, secret, settings, location } = context;
  if (own.role === 'namenode' || own.role === 'datanode') {
    mountWebHdfs(app, {
      environment,
      secret,
      nameNode: lookUp(folder, 'namenode', settings),
      location: own.role === 'datanode' ? location : undefined,
      trustsUserName: settings.trustsUserName,
    });
  }
  if (own.role === 'namenode' || own.role === 'jobtracker') {
    await mountPages(app, pagesSite(own.role, context));
  }
}

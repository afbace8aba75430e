import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { watchChanges } from '../store/changes.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { actionRoutes } from './actions.js';
import { assetRoutes } from './assets.js';
import { answerError } from './errors.js';
import { ownOriginOnly, pageHeaders, tokenHoldersOnly } from './guards.js';
import type { Session } from './session.js';
import { streamRoutes } from './streams.js';
import { viewRoutes } from './views.js';

const loopback = '127.0.0.1';

export interface UiOptions extends ProjectOptions {
  /** Default: any that is free. */
  port?: number;
  /** Hears the page's address, which holds its token. */
  onReady(url: string): void | Promise<void>;
  signal: AbortSignal;
}

/** Serves the review page until the signal aborts. Its own connection keeps the embedded Redis up meanwhile. */
export function ui({ port = 0, onReady, signal, ...options }: UiOptions): Promise<void> {
  return withProject({ ...options, patient: true }, async (project) => {
    const token = randomBytes(24).toString('base64url');
    const changes = await watchChanges(project.connection, project.store.keys);
    const session: Session = { project, changes, signal, underWay: new Set() };
    const server = createServer();
    try {
      const app = await appFor(session, token);
      server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
      // In the fragment, which a browser sends to no server and puts in no Referer.
      await onReady(`http://${loopback}:${await listen(server, port)}/#token=${token}`);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      server.close().closeAllConnections();
      changes.close();
      await Promise.allSettled(session.underWay);
    }
  });
}

async function appFor(session: Session, token: string): Promise<Hono> {
  const api = new Hono()
    .use(tokenHoldersOnly(token))
    .route('/', streamRoutes(session))
    .route('/', viewRoutes(session))
    .route('/', actionRoutes(session));
  return new Hono()
    .use(pageHeaders, ownOriginOnly)
    .route('/api', api)
    .route('/', await assetRoutes())
    .onError((error, context) => answerError(error, context, session.project.redact));
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, loopback), 'listening').catch((error) => {
    throw new SwarmError('input', {
      message: `Cannot listen on port ${port} (${messageOf(error)})`,
      hint: 'Choose another, or leave out --port',
    });
  });
  return (server.address() as AddressInfo).port;
}

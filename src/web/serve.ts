import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { getMimeType } from 'hono/utils/mime';
import { ZodError } from 'zod';
import { packageFile } from '../config/package.js';
import { describeProblem, messageOf, type Problem, SwarmError } from '../error/swarm-error.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { actionRoutes } from './actions.js';
import { ownOriginOnly, pageHeaders, tokenHoldersOnly } from './guards.js';
import { type Session, watchHealth } from './session.js';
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

/** Serves the page until the signal aborts. Its own connection keeps the embedded Redis up meanwhile. */
export function ui({ port = 0, onReady, signal, ...options }: UiOptions): Promise<void> {
  return withProject({ ...options, patient: true }, async (project) => {
    const token = randomBytes(24).toString('base64url');
    const changes = await project.changes();
    const session: Session = { project, changes, health: watchHealth(project, changes), signal, underWay: new Set() };
    const server = createServer();
    try {
      const app = await appFor(session, token);
      server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
      // In the fragment, which a browser sends to no server and puts in no Referer.
      await onReady(`http://${loopback}:${await listen(server, port)}/#token=${token}`);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      server.close().closeAllConnections();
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
    .onError((error, context) =>
      context.json({ error: session.project.redact(linesOf(error).join('\n')) }, statusOf(error)),
    );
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

const assets = { '/': 'index.html', '/main.js': 'main.js', '/main.css': 'main.css', '/icon.svg': 'icon.svg' };

/** The page itself, which holds no data. Read once, so that an upgrade cannot pair a new page with this server. */
async function assetRoutes(): Promise<Hono> {
  const routes = new Hono();
  for (const [path, name] of Object.entries(assets)) {
    const text = await readFile(packageFile(`dist/page/${name}`), 'utf8');
    const headers = { 'Content-Type': getMimeType(name) ?? '', 'Cache-Control': 'no-store' };
    routes.get(path, (context) => context.body(text, 200, headers));
  }
  return routes;
}

function linesOf(error: Error): string[] {
  if (error instanceof ZodError) return error.issues.map(({ path, message }) => [...path, message].join(': '));
  return error instanceof SwarmError ? error.problems.map(withoutFlags).map(describeProblem) : [messageOf(error)];
}

/** A hint that names a flag is for the terminal. The page has a field or a button in its place. */
function withoutFlags(problem: Problem): Problem {
  return /(?:^|\s)--?[a-z]/.test(problem.hint ?? '') ? { ...problem, hint: undefined } : problem;
}

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof SwarmError) return error.kind === 'input' ? 400 : 503;
  return error instanceof ZodError ? 400 : 500;
}

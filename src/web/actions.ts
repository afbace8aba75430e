import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { accept } from '../commands/accept.js';
import { cancel } from '../commands/cancel.js';
import { drop } from '../commands/drop.js';
import { land } from '../commands/land.js';
import { retry } from '../commands/retry.js';
import { SwarmError } from '../error/swarm-error.js';
import { fixHeld } from '../land/fix-held.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { findTask } from '../store/select.js';
import { optionsOf, readyProject, type Session } from './session.js';

const longestBodyBytes = 1024 * 1024;

const name = z.string().min(1);
// Never empty, which an operation would take for "all of them".
const tasks = z.array(name).min(1);

const actions = {
  retry: action(z.strictObject({ tasks, note: z.string().optional() }), retry),
  cancel: action(z.strictObject({ tasks }), cancel),
  accept: action(z.strictObject({ task: name, why: z.string(), attempt: z.int().positive().optional() }), accept),
  drop: action(z.strictObject({ tasks }), drop),
  redo: action(z.strictObject({ task: name }), redo),
  land: action(
    z.strictObject({ tasks, onto: name.optional(), fix: z.boolean().optional(), pr: z.boolean().optional() }),
    (options) => land({ ...options, onProgress: () => {} }),
  ),
};

export type Operation = keyof typeof actions;
export type BodyOf<Name extends Operation> = z.infer<(typeof actions)[Name]['body']>;
export interface AnswerOf<Name extends Operation> {
  result: Awaited<ReturnType<(typeof actions)[Name]['run']>>;
  notices: string[];
}

/** The requests that change something. Each is one operation, with the body as its options. */
export function actionRoutes(session: Session): Hono {
  const routes = new Hono();
  routes.post('*', bodyLimit({ maxSize: longestBodyBytes, onError: () => refuse(413, 'The request is too long') }));
  for (const [path, { body, run }] of Object.entries<Action<object, unknown>>(actions)) {
    routes.post(`/${path}`, async (context) => {
      const input = body.parse(await context.req.json().catch(() => refuse(400, 'The body is not JSON')));
      readyProject(session);
      const notices: string[] = [];
      const onNotice = (message: string): void => void notices.push(message);
      const work = run({ ...input, ...optionsOf(session), onNotice, signal: session.signal });
      session.underWay.add(work);
      return context.json({ result: await work.finally(() => session.underWay.delete(work)), notices });
    });
  }
  return routes;
}

interface Action<Body, Result> {
  body: z.ZodType<Body>;
  run(options: ProjectOptions & NoInfer<Body> & { signal: AbortSignal }): Promise<Result>;
}

function action<Body, Result>(body: z.ZodType<Body>, run: Action<Body, Result>['run']): Action<Body, Result> {
  return { body, run };
}

/** Queues a held task's fix. Unlike `land` with `fix`, it lands nothing even if the hold has lapsed meanwhile. */
function redo(options: ProjectOptions & { task: string }): Promise<{ fixes: string[] }> {
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    const { held = [] } = (await fixHeld(project, [task], {})) ?? {};
    const fixes = held.flatMap(({ fix }) => fix ?? []);
    if (fixes.length > 0) return { fixes };
    throw new SwarmError('input', { message: held[0]?.whyNoFix ?? `${task.name} is no longer held` });
  });
}

function refuse(status: 400 | 413, message: string): never {
  throw new HTTPException(status, { message });
}

import { type Context, Hono } from 'hono';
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

const bodies = {
  retry: z.strictObject({ tasks, note: z.string().optional() }),
  cancel: z.strictObject({ tasks }),
  accept: z.strictObject({ task: name, why: z.string(), attempt: z.number().int().positive().optional() }),
  drop: z.strictObject({ tasks }),
  land: z.strictObject({ tasks, onto: name.optional(), fix: z.boolean().optional(), pr: z.boolean().optional() }),
  redo: z.strictObject({ task: name }),
};

type Operations = {
  retry: typeof retry;
  cancel: typeof cancel;
  accept: typeof accept;
  drop: typeof drop;
  land: typeof land;
  redo: typeof redo;
};

export type Operation = keyof Operations;

export type BodyOf<Name extends Operation> = z.infer<(typeof bodies)[Name]>;

export interface AnswerOf<Name extends Operation> {
  result: Awaited<ReturnType<Operations[Name]>>;
  notices: string[];
}

/** The requests that change something. Each is one operation, with the body as its options. */
export function actionRoutes(session: Session): Hono {
  const calling =
    <Body>(schema: z.ZodType<Body>, operation: (options: ProjectOptions & NoInfer<Body>) => Promise<unknown>) =>
    async (context: Context): Promise<Response> => {
      const body = schema.parse(await context.req.json().catch(() => refuse(400, 'The body is not JSON')));
      readyProject(session);
      const notices: string[] = [];
      const onNotice = (message: string): void => void notices.push(message);
      const work = operation({ ...body, ...optionsOf(session), onNotice, signal: session.signal });
      session.underWay.add(work);
      return context.json({ result: await work.finally(() => session.underWay.delete(work)), notices });
    };
  return new Hono()
    .post('*', bodyLimit({ maxSize: longestBodyBytes, onError: () => refuse(413, 'The request is too long') }))
    .post('/retry', calling(bodies.retry, retry))
    .post('/cancel', calling(bodies.cancel, cancel))
    .post('/accept', calling(bodies.accept, accept))
    .post('/redo', calling(bodies.redo, redo))
    .post('/drop', calling(bodies.drop, drop))
    .post(
      '/land',
      calling(bodies.land, (options) => land({ ...options, onProgress: () => {} })),
    );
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

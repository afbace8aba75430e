import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { LandOptions } from '../commands/land.js';
import type { LogLine } from '../commands/logs.js';
import type { Landing } from '../land/landing.js';
import type { ProjectOptions } from '../store/project.js';
import type { Task } from '../task/task.js';
import { fitJson, fitTasks, fitText } from './fit.js';

export interface Call {
  swarm: typeof import('./operations.js');
  options: ProjectOptions;
  /** Adds what the command would have said on stderr. */
  withNotices<T extends object>(view: T): T;
  /** Aborts when the client has gone. */
  closing: AbortSignal;
  /** The server ends only after this work. */
  track<T>(work: Promise<T>): Promise<T>;
}

export interface Tool {
  description: string;
  annotations: ToolAnnotations;
  inputSchema: z.ZodObject;
  run(input: unknown, call: Call): Promise<string>;
}

const looks = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
/** Agents talk to their providers, and spend money. */
const startsAgents = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true };

const names = z.array(z.string().min(1)).max(1000);
const selection = names
  .optional()
  .describe('Ids, names or unique prefixes. Default: the latest run, and all that is open');
const attempt = z.int().min(1).optional().describe('Only this attempt');
const offset = z.int().min(0).optional().describe('Where to go on, as an answer that was cut says');

export const tools: Record<string, Tool> = {
  submit: tool(
    `Queues tasks, all or none, and returns at once. They start now, from the last commit, and go on after this session. \
The agent sees only the task's text, so say there what to change, where, and when it is done. Keep each task small. \
A task with the name and text of an earlier one is skipped.`,
    startsAgents,
    {
      tasks: z
        .array(
          z.strictObject({
            name: z.string().describe('Letters, digits and dashes, as in fix-login'),
            text: z
              .string()
              .describe(`Markdown. YAML front matter may set only: verify (a shell command that fails today and \
passes once the task is done), needs (names of tasks to build on, or that touch the same code), scope (globs that it may change) and title`),
          }),
        )
        .min(1)
        .max(1000),
      until: z.string().optional().describe('End what has not finished by then, as in 07:00 or 6h'),
      force: z.boolean().optional().describe('Queue a task even if it was submitted before'),
    },
    async ({ tasks, ...flags }, { swarm, options, withNotices }) => {
      await swarm.vetEnvironment(options);
      return fitTasks(withNotices(await swarm.submit({ ...options, ...flags, files: [], texts: tasks })), 'status');
    },
  ),

  status: tool(
    'The state, attempts, findings and questions of tasks, and the workers: the JSON of `swarm status`.',
    looks,
    { tasks: selection, offset },
    async ({ tasks, offset }, { swarm, options, withNotices }) =>
      fitTasks(withNotices(await swarm.status({ ...options, tasks })), 'status', offset),
  ),

  report: tool(
    'What happened, the most urgent first: what is ready to land, what failed and why, what waits for the user, the next step and the cost.',
    looks,
    {
      tasks: selection,
      since: z.string().optional().describe('Every task that changed in this time, as in 12h'),
      offset,
    },
    async ({ offset, ...scope }, { swarm, options, withNotices }) =>
      fitTasks(withNotices(await swarm.report({ ...options, ...scope })), 'report', offset),
  ),

  diff: tool(
    'What tasks changed, as a patch with secrets hidden.',
    looks,
    {
      tasks: selection,
      attempt,
      stat: z.boolean().optional().describe('Only the files and line counts'),
      sinceLast: z.boolean().optional().describe('For a revision, only what changed since the result that it revises'),
      offset,
    },
    async ({ offset = 0, ...flags }, { swarm, options }) => {
      const parts = (await swarm.diff({ ...options, ...flags })).diffs.map(({ id, commit, text, altered }) => {
        const heading = `# ${id}${altered ? ' (altered: secrets are hidden, and text is shown as UTF-8)' : ''}`;
        return `${heading}\n${text || (commit === null ? 'It has no saved work.\n' : 'It changed nothing.\n')}`;
      });
      return fitText(parts.join('') || 'There are no such tasks.', offset);
    },
  ),

  logs: tool(
    'What set-up, the agent and the checks printed, with secrets hidden. Of a long log, the end comes first.',
    looks,
    { tasks: selection, attempt, offset },
    async ({ offset, ...flags }, { swarm, options }) => {
      const lines: string[] = [];
      let last = '';
      const onLine = ({ id, attempt, source, text }: LogLine): void => {
        const heading = `── ${id}, attempt ${attempt}: ${source}`;
        lines.push(heading === last ? text : `${heading}\n${text}`);
        last = heading;
      };
      await swarm.logs({ ...options, ...flags, onLine });
      return fitText(lines.join('\n') || 'There are no logs yet.', offset ?? 'end');
    },
  ),

  retry: tool(
    'Queues failed tasks again, from their last work. With a note, it also answers a question, or revises a completed result.',
    startsAgents,
    {
      tasks: names.optional().describe('Ids, names or unique prefixes. Default: the failures of the latest run'),
      note: z.string().optional().describe('The answer, the change to make, or a hint'),
    },
    async ({ tasks, note }, { swarm, options, withNotices }) => {
      const project = await swarm.projectSettings(options);
      const seen = new Set<string>();
      const vet = async (task: Task): Promise<void> => {
        swarm.vetRetry(task, project, Boolean(note?.trim()));
        const agents = JSON.stringify([task.settings.agents, task.settings.review]);
        if (!seen.has(agents)) await swarm.vetEnvironment(options, task.settings);
        seen.add(agents);
      };
      return fitTasks(withNotices(await swarm.retry({ ...options, tasks, note, vet })), 'status');
    },
  ),

  cancel: tool(
    'Ends queued or running tasks, and keeps their work. Tasks that need them fail too.',
    { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
    {
      tasks: names.optional().describe('Ids, names or unique prefixes'),
      all: z.boolean().optional().describe('Every task that is queued or running'),
    },
    async (flags, { swarm, options, withNotices }) =>
      fitTasks(withNotices(await swarm.cancel({ ...options, ...flags })), 'status'),
  ),

  land: tool(
    `Puts the tasks that are ready, and that pass the checks together, on one new branch, which may replace an earlier landing's. \
It pushes nothing, and changes no checkout. Only the user can land a task that is not ready.`,
    { ...startsAgents, destructiveHint: true },
    {
      tasks: names.optional().describe('Ids, names or unique prefixes. Default: all that are ready'),
      onto: z
        .string()
        .regex(/^[^-]/)
        .optional()
        .describe('Build on this branch. Default: the one that the tasks were based on'),
      only: z.enum(['proven', 'checked']).optional().describe('Take only tasks with at least this proof'),
      fix: z.boolean().optional().describe('Have agents fix the tasks that conflict or fail together, and land again'),
    },
    landPatiently,
  ),
};

/** The input is strict, so that an argument such as `network` is refused, and not taken to have had an effect. */
function tool<Shape extends z.ZodRawShape>(
  description: string,
  annotations: ToolAnnotations,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, call: Call) => Promise<string>,
): Tool {
  return { description, annotations, inputSchema: z.strictObject(shape), run };
}

/** Clients give up on a call after as little as a minute. */
const patienceMs = 45_000;
const uncollectedMs = 5 * 60_000;
/** Those whose result no call has given yet, by their input. */
const landings = new Map<string, Promise<Landing>>();

/** A landing can outlast a call. It then goes on, and the same call again waits for the same landing. */
async function landPatiently(flags: LandOptions, call: Call): Promise<string> {
  const { swarm, options, withNotices, closing, track } = call;
  const key = JSON.stringify(flags);
  const start = async (): Promise<Landing> => {
    if (flags.fix) await swarm.vetEnvironment(options);
    return withNotices(await swarm.land({ ...options, ...flags, all: false, signal: closing, onProgress: () => {} }));
  };
  const landing = landings.get(key) ?? track(start());
  landings.set(key, landing);
  const forget = (): boolean => landings.get(key) === landing && landings.delete(key);
  const ended = landing.catch(() => {}).then(() => true);
  if (!(await Promise.race([ended, sleep(patienceMs, false, { ref: false })]))) {
    void ended.then(() => setTimeout(forget, uncollectedMs).unref());
    const message = 'The landing goes on while this session lasts. For its result, call land again with the same input';
    return JSON.stringify({ schema: 1, pending: true, message });
  }
  forget();
  return fitJson(await landing, 'The report tool says of each task whether it has landed, or why it was held');
}

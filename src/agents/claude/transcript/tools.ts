import { z } from 'zod';
import type { AgentEvent } from '../../event.js';
import { field, maybe } from '../../transcript/rules.js';

export interface ToolResult {
  id: string;
  text: string;
  isError: boolean;
  /** The CLI's own record of the result, beside what the model saw. */
  detail: unknown;
  denied: boolean;
}

const text = maybe(z.string());
const toolInput = z
  .object({
    command: text,
    file_path: text,
    notebook_path: text,
    url: text,
    plan: text,
    subject: text,
    taskId: text,
    status: text,
    run_in_background: maybe(z.boolean()),
    todos: maybe(z.array(z.object({ content: z.string(), status: z.string() }))),
  })
  .catch({});

type Call = z.output<typeof toolInput> & { tool: string };

const editors = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const exitLine = /^(?:Error: )?Exit code (-?\d+)\n?/;
const noOutput = /^\(Bash completed with no output\)$/;
/** For the versions that mark a denial in no other way. */
const denial = /^(?:The user doesn't want to|Claude requested permissions|Permission to use \S+ .*denied)/;

/** Pairs each tool call with its result by id, since parallel results arrive in any order. */
export class Tools {
  private readonly open = new Map<string, Call>();
  private readonly denied = new Set<string>();
  private readonly tasks = new Map<string, string>();

  start(id: string, tool: string, input: unknown): AgentEvent[] {
    const call = { ...toolInput.parse(input), tool };
    this.open.set(id, call);
    if (tool === 'ExitPlanMode' && call.plan) return [{ kind: 'message', text: call.plan }];
    if (tool !== 'TodoWrite' || !call.todos) return [];
    return [
      { kind: 'todos', open: call.todos.filter(({ status }) => status !== 'completed').map((todo) => todo.content) },
    ];
  }

  /** The stream reports one denial up to three times. */
  deny(id: string | undefined, tool: string, input: unknown): AgentEvent[] {
    if (id !== undefined && this.denied.has(id)) return [];
    const call = (id !== undefined && this.open.get(id)) || toolInput.parse(input);
    if (id !== undefined) this.denied.add(id);
    const given = typeof input === 'string' ? input : JSON.stringify(input ?? {});
    return [{ kind: 'denied', tool, input: call.command ?? call.file_path ?? call.notebook_path ?? call.url ?? given }];
  }

  answer(result: ToolResult): AgentEvent[] {
    const call = this.open.get(result.id);
    const events = call && !this.denied.has(result.id) ? this.outcome(call, result) : [];
    this.open.delete(result.id);
    return events;
  }

  /** The commands that never ended. */
  abandon(): AgentEvent[] {
    const calls = [...this.open].filter(([id, { tool }]) => tool === 'Bash' && !this.denied.has(id));
    this.open.clear();
    return calls.map(([, { command = '' }]) => ({ kind: 'command', command, exitCode: null, output: '' }));
  }

  private outcome(call: Call, result: ToolResult): AgentEvent[] {
    const { tool, file_path, notebook_path: path = file_path } = call;
    if (result.denied || (result.isError && denial.test(result.text))) return this.deny(result.id, tool, result.text);
    if (tool === 'Bash' && !result.text.startsWith('<tool_use_error>')) return [commandEvent(call, result)];
    if (result.isError) {
      const reason = result.text.replace(/<\/?tool_use_error>/g, '');
      return [{ kind: 'error', message: `${tool}${path ? ` ${path}` : ''}: ${reason}` }];
    }
    if (path && editors.has(tool)) return [{ kind: 'edit', paths: [path] }];
    if (path && /^(?:Notebook)?Read$/.test(tool)) return [{ kind: 'read', paths: [path] }];
    if (tool === 'AskUserQuestion') return [{ kind: 'user', text: result.text }];
    return /^Task(?:Create|Update)$/.test(tool) ? this.track(call, result) : [];
  }

  private track({ taskId, subject, status }: Call, { text }: ToolResult): AgentEvent[] {
    const id = taskId ?? /#(\w+)/.exec(text)?.[1] ?? text;
    if (status === 'completed' || status === 'deleted') this.tasks.delete(id);
    else if (subject) this.tasks.set(id, subject);
    return [{ kind: 'todos', open: [...this.tasks.values()] }];
  }
}

function commandEvent({ command = '', run_in_background }: Call, { text, isError, detail }: ToolResult): AgentEvent {
  const event = { kind: 'command', command, exitCode: null, output: text.replace(noOutput, '') } as const;
  const exit = isError && exitLine.exec(text);
  if (exit) return { ...event, exitCode: Number(exit[1]), output: text.slice(exit[0].length) };
  if (isError) return text.includes('[Request interrupted') ? event : { ...event, failed: true };
  // These are no error to the CLI, and no success either. The first is a code such as grep's 1 for no match.
  const meaning = field(detail, 'returnCodeInterpretation');
  if (typeof meaning === 'string') return { ...event, meaning };
  const unknown = ['backgroundTaskId', 'interrupted'].some((name) => field(detail, name));
  return unknown || run_in_background ? event : { ...event, exitCode: 0 };
}

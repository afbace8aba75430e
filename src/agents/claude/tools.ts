import type { AgentEvent } from '../event.js';
import type { Json } from '../json.js';
import { todosIn } from '../transcript/session-file.js';

const editors = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
/** For the versions that mark a denial in no other way. */
const denialText = /^(?:The user doesn't want to|Claude requested permissions|Permission to use \S+ .*denied)/;

/** Pairs each tool call with its result by id, since parallel results arrive in any order. */
export class Tools {
  private readonly open = new Map<unknown, { tool: string; input: Json }>();
  private readonly denied = new Set<unknown>();
  private readonly tasks = new Map<string, string>();

  start(block: Json): AgentEvent[] {
    const [tool = '', input, plan] = [block.text('name'), block.at('input'), block.text('input', 'plan')];
    this.open.set(block.get('id'), { tool, input });
    if (tool === 'ExitPlanMode' && plan) return [{ kind: 'message', text: plan }];
    return tool === 'TodoWrite' && input.get('todos') ? [todosIn(input.list('todos'), 'content')] : [];
  }

  /** The stream reports one denial up to three times. */
  deny(denial: Json, tool = denial.text('tool_name'), why = denial.text('message')): AgentEvent[] {
    const id = denial.text('tool_use_id');
    if (tool === undefined || this.denied.has(id)) return [];
    if (id !== undefined) this.denied.add(id);
    const input = this.open.get(id)?.input ?? denial.at('tool_input');
    const subject = ['command', 'file_path', 'notebook_path', 'url'].map((key) => input.text(key)).find(Boolean);
    const given = denial.get('tool_input') ?? why ?? {};
    return [{ kind: 'denied', tool, input: subject ?? (typeof given === 'string' ? given : JSON.stringify(given)) }];
  }

  /** `line` holds the `result` block, and the CLI's own record of that result. */
  answer(result: Json, line: Json): AgentEvent[] {
    const id = result.get('tool_use_id');
    const call = this.open.get(id);
    const events = call && !this.denied.has(id) ? this.outcome(call.tool, call.input, result, line) : [];
    this.open.delete(id);
    return events;
  }

  /** The commands that have not ended. */
  running(): string[] {
    const calls = [...this.open].filter(([id, { tool }]) => tool === 'Bash' && !this.denied.has(id));
    return calls.map(([, { input }]) => input.text('command') ?? '');
  }

  abandon(): AgentEvent[] {
    const commands = this.running();
    this.open.clear();
    return commands.map((command) => ({ kind: 'command', command, exitCode: null, output: '' }));
  }

  private outcome(tool: string, input: Json, result: Json, line: Json): AgentEvent[] {
    const [text, isError] = [result.texts('content').join('\n'), result.get('is_error') === true];
    const path = input.text('notebook_path') ?? input.text('file_path');
    const detail = line.at(line.get('toolUseResult') ? 'toolUseResult' : 'tool_use_result');
    if (line.text('toolDenialKind') || (isError && denialText.test(text))) return this.deny(result, tool, text);
    if (tool === 'Bash' && !text.startsWith('<tool_use_error>')) return [commandEvent(input, text, isError, detail)];
    const subject = path ? `${tool} ${path}` : tool;
    if (isError) return [{ kind: 'error', message: `${subject}: ${text.replace(/<\/?tool_use_error>/g, '')}` }];
    if (path && editors.has(tool)) return [{ kind: 'edit', paths: [path] }];
    if (path && /^(?:Notebook)?Read$/.test(tool)) return [{ kind: 'read', paths: [path] }];
    if (tool === 'AskUserQuestion') return [{ kind: 'user', text }];
    return /^Task(?:Create|Update)$/.test(tool) ? this.track(input, text) : [];
  }

  private track(task: Json, answer: string): AgentEvent[] {
    const [id, subject] = [task.text('taskId') ?? /#(\w+)/.exec(answer)?.[1] ?? answer, task.text('subject')];
    if (task.get('status') === 'completed' || task.get('status') === 'deleted') this.tasks.delete(id);
    else if (subject) this.tasks.set(id, subject);
    return [{ kind: 'todos', open: [...this.tasks.values()] }];
  }
}

function commandEvent(input: Json, text: string, isError: boolean, detail: Json): AgentEvent {
  const output = text === '(Bash completed with no output)' ? '' : text;
  const event = { kind: 'command', command: input.text('command') ?? '', exitCode: null, output } as const;
  const exit = isError && /^(?:Error: )?Exit code (-?\d+)\n?/.exec(text);
  if (exit) return { ...event, exitCode: Number(exit[1]), output: text.slice(exit[0].length) };
  if (isError) return text.includes('[Request interrupted') ? event : { ...event, failed: true };
  // These are no error to the CLI, and no success either. The first is a code such as grep's 1 for no match.
  const meaning = detail.text('returnCodeInterpretation');
  if (meaning !== undefined) return { ...event, meaning };
  const isOpen = detail.get('backgroundTaskId') || detail.get('interrupted') || input.get('run_in_background');
  return isOpen ? event : { ...event, exitCode: 0 };
}

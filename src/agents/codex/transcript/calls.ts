import type { AgentEvent } from '../../event.js';
import type { Request } from './request.js';
import { plainResult, type Result, readResult } from './result.js';

interface Call extends Request {
  /** The positions in `commands` that Codex has recorded by itself. */
  recorded: Set<number>;
}

interface Running {
  id: string;
  command: string;
  output: string;
}

const patchFailure = /^Script failed|apply_patch verification failed|patch rejected/;
const longestOutput = 1_000_000;

/**
 * Codex records most commands and patches as items of their own. Older versions record none, and today's leaves
 * out those that the sandbox stops and those in flight at a kill. These are recovered from the model's calls.
 */
export class Calls {
  private readonly open = new Map<string, Call>();
  private readonly running = new Map<string, Running>();

  start(id: string, request: Request): AgentEvent[] {
    this.open.set(id, { ...request, recorded: new Set() });
    return request.todos ? [{ kind: 'todos', open: request.todos }] : [];
  }

  commandRecorded(id: string, command: string): void {
    const own = this.open.get(id);
    if (own && !own.script) return void own.recorded.add(0);
    const running = [...this.running];
    const started = running.find(([, process]) => process.id === id);
    if (started) return void this.running.delete(started[0]);
    // An item from a script has an id of its own, so only its text tells which call it belongs to.
    for (const { commands, recorded, script } of this.open.values()) {
      const at = commands.findIndex((text, position) => text === command && !recorded.has(position));
      if (script && at >= 0) return void recorded.add(at);
    }
    this.running.delete(running.find(([, process]) => process.command === command)?.[0] ?? '');
  }

  patchRecorded(id: string): void {
    for (const [callId, call] of this.open) if (callId === id || call.script) call.patched = [];
  }

  answer(id: string, texts: string[]): AgentEvent[] {
    const call = this.open.get(id);
    if (!call) return [];
    this.open.delete(id);
    if (call.script) return this.answerScript(id, call, texts);
    const text = texts.join('\n');
    const result = readResult(text) ?? plainResult(text);
    if (call.awaits !== undefined) return this.progress(call.awaits, result);
    if (call.patched.length === 0) return this.settle(id, call, [result]);
    const applied = result.exitCode === 0 || /^Success\b/m.test(result.output);
    return [applied ? { kind: 'edit', paths: call.patched } : { kind: 'error', message: result.output }];
  }

  /** The commands that never ended. */
  abandon(): AgentEvent[] {
    const started = [...this.running.values()].map(({ command, output }) => ran(command, { exitCode: null, output }));
    const unanswered = [...this.open].flatMap(([id, call]) => this.settle(id, call, []));
    this.running.clear();
    this.open.clear();
    return [...started, ...unanswered];
  }

  private answerScript(id: string, call: Call, texts: string[]): AgentEvent[] {
    const [status = '', ...printed] = texts;
    // The script goes on in the background, and its items are still to come.
    if (status.startsWith('Script running')) {
      this.open.set(id, call);
      return [];
    }
    const results = printed.flatMap((text) => readResult(text) ?? []);
    // A script prints what it likes. Anything but one result for each command cannot be paired.
    const paired = results.length === call.commands.length && !call.polls ? results : [];
    const alone = call.commands.length === 1 && results.length === 0;
    const events = this.settle(id, call, alone ? [{ exitCode: null, output: printed.join('\n') }] : paired);
    if (status.startsWith('Script failed')) events.push({ kind: 'error', message: printed.at(-1) ?? status });
    const applied = call.patched.length > 0 && !texts.some((text) => patchFailure.test(text));
    return applied ? [{ kind: 'edit', paths: call.patched }, ...events] : events;
  }

  private settle(id: string, { commands, recorded }: Call, results: Result[]): AgentEvent[] {
    return commands.flatMap((command, at) => {
      if (command === undefined || recorded.has(at)) return [];
      const result = results[at] ?? { exitCode: null, output: '' };
      if (result.process === undefined) return [ran(command, result)];
      this.running.set(result.process, { id, command, output: result.output });
      return [];
    });
  }

  private progress(process: string, { exitCode, output }: Result): AgentEvent[] {
    const running = this.running.get(process);
    if (!running) return [];
    // Whole pieces are dropped, because a cut could leave half of a secret that no pattern finds.
    running.output = running.output.length > longestOutput ? output : running.output + output;
    if (exitCode === null) return [];
    this.running.delete(process);
    return [ran(running.command, { exitCode, output: running.output })];
  }
}

function ran(command: string, { exitCode, output, failed }: Result): AgentEvent {
  return { kind: 'command', command, exitCode, output, ...(failed && { failed }) };
}

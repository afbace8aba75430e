import type { AgentEvent } from '../event.js';
import { Json } from '../json.js';
import type { Request } from './request.js';

/** What a tool told the model about one command or patch. */
interface Result {
  exitCode: number | null;
  output: string;
  /** Set while the command is still running. */
  process?: number;
  /** It failed, with a code that is not given. */
  failed?: true;
}

const refusal = /^(?:failed (?:in sandbox|to)|execution error|exec(?:_command| command) (?:failed|rejected))/;
const patchFailure = /^Script failed|apply_patch verification failed|patch rejected/;
const longestOutput = 1_000_000;

/**
 * Codex records most commands and patches as items of their own. Older versions record none, and today's leaves
 * out those that the sandbox stops and those in flight at a kill. These are recovered from the model's calls.
 */
export class Calls {
  /** By id. A command or patch that Codex has recorded by itself is struck from its call. */
  private readonly open = new Map<string, Request>();
  /** By process. */
  private readonly running = new Map<number | undefined, { id: string; command: string; output: string }>();

  start(id: string, request: Request): AgentEvent[] {
    this.open.set(id, request);
    return request.todos ? [request.todos] : [];
  }

  commandRecorded(id: string, command: string): void {
    const own = this.open.get(id);
    if (own && !own.script) return void own.commands?.fill(undefined);
    const running = [...this.running];
    const started = running.find(([, process]) => process.id === id);
    if (started) return void this.running.delete(started[0]);
    // An item from a script has an id of its own, so only its text tells which call it belongs to.
    const listed = [...this.open.values()].find((call) => call.script && call.commands?.includes(command))?.commands;
    if (listed) listed[listed.indexOf(command)] = undefined;
    else this.running.delete(running.find(([, process]) => process.command === command)?.[0]);
  }

  patchRecorded(id: string): void {
    for (const [callId, call] of this.open) if (callId === id || call.script) call.patched = [];
  }

  answer(id: string, texts: string[]): AgentEvent[] {
    const call = this.open.get(id);
    // Such a script goes on in the background, and its items are still to come.
    if (!call || (call.script && texts[0]?.startsWith('Script running'))) return [];
    this.open.delete(id);
    if (call.script) return this.answerScript(id, call, texts);
    const output = texts.join('\n');
    const result = readResult(output) ?? { exitCode: null, output, failed: refusal.test(output) || undefined };
    if (call.awaits !== undefined) return this.progress(call.awaits, result);
    if (!call.patched?.length) return this.settle(id, call, [result]);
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

  private answerScript(id: string, call: Request, texts: string[]): AgentEvent[] {
    const [[status = '', ...printed], { commands = [], patched = [] }] = [texts, call];
    const results = printed.flatMap((text) => readResult(text) ?? []);
    // A script prints what it likes. Anything but one result for each command cannot be paired.
    const paired = results.length === commands.length && !call.polls ? results : [];
    const alone = commands.length === 1 && results.length === 0;
    const events = this.settle(id, call, alone ? [{ exitCode: null, output: printed.join('\n') }] : paired);
    if (status.startsWith('Script failed')) events.push({ kind: 'error', message: printed.at(-1) ?? status });
    const applied = patched.length > 0 && !texts.some((text) => patchFailure.test(text));
    return applied ? [{ kind: 'edit', paths: patched }, ...events] : events;
  }

  private settle(id: string, { commands = [] }: Request, results: Result[]): AgentEvent[] {
    return commands.flatMap((command, at) => {
      if (command === undefined) return [];
      const result = results[at] ?? { exitCode: null, output: '' };
      if (result.process === undefined) return [ran(command, result)];
      this.running.set(result.process, { id, command, output: result.output });
      return [];
    });
  }

  private progress(process: number, { exitCode, output }: Result): AgentEvent[] {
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
  return { kind: 'command', command, exitCode, output, failed };
}

/** Undefined if the text is not a command's result, such as a refusal, or whatever a script chose to print. */
function readResult(text: string): Result | undefined {
  if (text.startsWith('{')) {
    const json = Json.parse(text);
    const [output, olderCode] = [json.text('output'), json.number('metadata', 'exit_code')];
    if (output === undefined || (olderCode ?? json.number('wall_time_seconds')) === undefined) return undefined;
    return { exitCode: olderCode ?? json.number('exit_code') ?? null, output, process: json.number('session_id') };
  }
  // Only the header is Codex's own: the output below it may say anything.
  const mark = /^(?:Chunk ID|Exit code|Wall time):/.test(text) && /^Output:\n?/m.exec(text);
  if (!mark) return undefined;
  const inHeader = (line: RegExp): number | undefined => line.exec(text.slice(0, mark.index))?.map(Number)[1];
  return {
    exitCode: inHeader(/^(?:Exit code:|Process exited with code) (-?\d+)$/m) ?? null,
    output: text.slice(mark.index + mark[0].length),
    process: inHeader(/^Process running with session ID (\d+)$/m),
  };
}

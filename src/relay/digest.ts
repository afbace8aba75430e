import { resolve } from 'node:path';
import type { AgentEvent } from '../agents/event.js';
import type { Redact } from '../redact/redact.js';
import { parseCommands } from '../shell/parse.js';
import { excerpt } from './clip.js';
import {
  type CommandEvent,
  failure,
  filesIn,
  type Invocation,
  invocationsOf,
  isSameInvocation,
  resultOf,
} from './command.js';

const longest = { task: 40_000, message: 6000, output: 400, line: 300 };
const mostTodos = 50;

/** The latest run of a command. */
export interface CommandRun {
  command: string;
  result: string;
  output: string;
}

interface FailedRun extends CommandRun {
  key: string;
  /** Its programs that have not passed since. */
  stillFailing: Invocation[];
}

export interface Turn {
  speaker: 'User' | 'Agent';
  text: string;
}

/** All that a relay can tell about a session. Its text is redacted, and its lists are oldest first. */
export interface Digest {
  task?: string;
  instructions: string[];
  edited: string[];
  /** Files that were read and not edited. */
  read: string[];
  /** Commands whose latest run failed. */
  failing: CommandRun[];
  commands: CommandRun[];
  errors: string[];
  todos: string[];
  tail: Turn[];
}

export async function digestEvents(events: AsyncIterable<AgentEvent>, redact: Redact): Promise<Digest> {
  const builder = new DigestBuilder(redact);
  for await (const event of events) builder.take(event);
  return builder.digest();
}

class DigestBuilder {
  private cwd?: string;
  private task?: string;
  private todos: string[] = [];
  private turns = 0;
  private readonly instructions = new Recent<string>(100);
  private readonly edited = new Recent<string>(300);
  private readonly read = new Recent<string>(100);
  private readonly failing = new Recent<FailedRun>(20);
  private readonly commands = new Recent<CommandRun>(40);
  private readonly errors = new Recent<string>(10);
  private readonly tail = new Recent<Turn>(10);

  constructor(private readonly redact: Redact) {}

  take(event: AgentEvent): void {
    if (event.kind === 'session') this.cwd = event.cwd ?? this.cwd;
    if (event.kind === 'user') this.asked(event.text);
    if (event.kind === 'message') this.said(event.text);
    if (event.kind === 'command') this.ran(event);
    if (event.kind === 'edit') this.touched(this.edited, event.paths);
    if (event.kind === 'read') this.touched(this.read, event.paths);
    if (event.kind === 'todos') this.todos = event.open.slice(0, mostTodos).map((todo) => this.safe(todo, 'line'));
    if (event.kind === 'error') this.errors.add(this.safe(event.message, 'output'));
    if (event.kind === 'denied') this.errors.add(`${event.tool} was not permitted: ${this.safe(event.input, 'line')}`);
    if (event.kind === 'end') this.errors.add(this.safe(event.failure ?? '', 'output'));
  }

  digest(): Digest {
    const edited = this.edited.values();
    return {
      task: this.task,
      instructions: this.instructions.values(),
      edited,
      read: this.read.values().filter((path) => !edited.includes(path)),
      failing: this.failing.values().map(({ command, result, output }) => ({ command, result, output })),
      commands: this.commands.values(),
      errors: this.errors.values(),
      todos: this.todos,
      tail: this.tail.values(),
    };
  }

  private asked(message: string): void {
    if (this.task === undefined) this.task = this.safe(message, 'task');
    else this.instructions.add(this.spoke('User', this.safe(message, 'message')));
  }

  private said(message: string): void {
    this.spoke('Agent', this.safe(message, 'message'));
  }

  private spoke(speaker: Turn['speaker'], text: string): string {
    if (text) this.tail.set(String(this.turns++), { speaker, text });
    return text;
  }

  private ran(event: CommandEvent): void {
    const { exitCode } = event;
    const command = this.safe(event.command.trim(), 'line');
    const commands = parseCommands(event.command);
    const invocations = invocationsOf(commands);
    const result = this.safe(resultOf(event, invocations), 'line');
    const failed = result.startsWith(failure);
    const files = failed ? undefined : filesIn(commands);
    if (files && exitCode === 0) this.touched(this.edited, files.edited);
    if (files) this.touched(this.read, files.read);
    // What a file held then is of no use: the next agent reads it as it is now.
    const output = files?.read.length ? '' : this.safe(event.output, 'output');
    const key = command.replace(/ 2>&1/g, '').replace(/\s+/g, ' ');
    // A run without a result does not show that an earlier failure is mended.
    const passed = invocations.filter(({ decidesExit }) => decidesExit);
    if (exitCode === 0) this.clearFailures(key, passed);
    if (failed) {
      this.commands.delete(key);
      this.failing.set(key, { command, result, output, key, stillFailing: invocations });
    } else this.commands.set(key, { command, result, output });
  }

  private clearFailures(key: string, passed: Invocation[]): void {
    for (const run of this.failing.values()) {
      run.stillFailing = run.stillFailing.filter((failed) => !passed.some((other) => isSameInvocation(other, failed)));
      if (run.key === key || run.stillFailing.length === 0) this.failing.delete(run.key);
    }
  }

  private touched(files: Recent<string>, paths: string[]): void {
    for (const path of paths) files.add(this.safe(this.cwd ? resolve(this.cwd, path) : path, 'line'));
  }

  private safe(text: string, kind: keyof typeof longest): string {
    return excerpt(text, longest[kind], this.redact);
  }
}

/** The latest distinct entries, oldest first. It holds no more however long the session is. */
class Recent<T> {
  private readonly entries = new Map<string, T>();

  constructor(private readonly most: number) {}

  set(key: string, value: T): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    const [oldest = key] = this.entries.keys();
    if (this.entries.size > this.most) this.entries.delete(oldest);
  }

  add(this: Recent<string>, text: string): void {
    if (text) this.set(text, text);
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  values(): T[] {
    return [...this.entries.values()];
  }
}

import { resolve } from 'node:path';
import type { AgentEvent } from '../agents/event.js';
import type { Redact } from '../redact/redact.js';
import { clip, excerpt } from './clip.js';
import { decisionsIn } from './decisions.js';
import { Recent } from './recent.js';
import { type Command, failure, resultOf } from './result.js';
import { filesInCommand } from './shell-files.js';
import { isSameStep, type Step, stepsOf } from './steps.js';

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
  /** The steps that have not passed since. */
  suspects: Step[];
}

export interface Turn {
  speaker: 'User' | 'Agent';
  text: string;
}

/** All that a relay can tell about a session. Its text is redacted, and its lists are oldest first. */
export interface Digest {
  task?: string;
  instructions: string[];
  decisions: string[];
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
  const notes = new Notes(redact);
  for await (const event of events) notes.take(event);
  return notes.digest();
}

class Notes {
  private cwd?: string;
  private task?: string;
  private todos: string[] = [];
  private turns = 0;
  private readonly instructions = new Recent<string>(100);
  private readonly decisions = new Recent<string>(20);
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
      decisions: this.decisions.values(),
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
    const text = this.safe(message, 'task');
    this.spoke('Agent', clip(text, longest.message));
    for (const decision of decisionsIn(text)) this.decisions.add(clip(decision, longest.line));
  }

  private spoke(speaker: Turn['speaker'], text: string): string {
    if (text) this.tail.set(String(this.turns++), { speaker, text });
    return text;
  }

  private ran(event: Command): void {
    const { exitCode } = event;
    const command = this.safe(event.command.trim(), 'line');
    const steps = stepsOf(event.command);
    const result = this.safe(resultOf(event, steps), 'line');
    const failed = result.startsWith(failure);
    const files = failed ? undefined : filesInCommand(event.command);
    if (files && exitCode === 0) this.touched(this.edited, files.edited);
    if (files) this.touched(this.read, files.read);
    // What a file held then is of no use: the next agent reads it as it is now.
    const output = files?.read.length ? '' : this.safe(event.output, 'output');
    const key = command.replace(/ 2>&1/g, '').replace(/\s+/g, ' ');
    // A run without a result does not show that an earlier failure is mended.
    if (exitCode === 0)
      this.mend(
        key,
        steps.filter(({ counts }) => counts),
      );
    if (failed) {
      this.commands.delete(key);
      this.failing.set(key, { command, result, output, key, suspects: steps });
    } else this.commands.set(key, { command, result, output });
  }

  private mend(key: string, passed: Step[]): void {
    for (const run of this.failing.values()) {
      run.suspects = run.suspects.filter((suspect) => !passed.some((step) => isSameStep(step, suspect)));
      if (run.key === key || run.suspects.length === 0) this.failing.delete(run.key);
    }
  }

  private touched(files: Recent<string>, paths: string[]): void {
    for (const path of paths) files.add(this.safe(this.cwd ? resolve(this.cwd, path) : path, 'line'));
  }

  private safe(text: string, kind: keyof typeof longest): string {
    return excerpt(text, longest[kind], this.redact);
  }
}

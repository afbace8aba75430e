import { resolve } from 'node:path';
import type { AgentEvent } from '../agents/event.js';
import type { Redact } from '../redact/redact.js';
import { parseCommands } from '../shell/parse.js';
import { excerpt } from './clip.js';
import { type CommandEvent, failure, filesIn, isSame, type Program, programsOf, resultOf } from './command.js';

const longest = { task: 40_000, message: 6000, output: 400, line: 300 };
/** Only the latest are kept, so a digest holds no more however long the session is. */
const most = { instructions: 100, edited: 300, read: 100, failing: 20, commands: 40, errors: 10, todos: 50, tail: 10 };

/** The latest run of a command. */
export interface CommandRun {
  command: string;
  result: string;
  output: string;
  /** The command, as it is compared with other runs. */
  key: string;
  /** Its programs that have not passed since. */
  unproven: Program[];
}

/** All that a relay can tell about a session. Its text is redacted, and its lists are oldest first. */
export class Digest {
  task?: string;
  instructions: string[] = [];
  edited: string[] = [];
  read: string[] = [];
  /** Commands whose latest run failed. */
  failing: CommandRun[] = [];
  commands: CommandRun[] = [];
  errors: string[] = [];
  todos: string[] = [];
  /** The end of the conversation. */
  tail: string[] = [];
  private cwd?: string;

  constructor(private readonly redact: Redact) {}

  take(event: AgentEvent): void {
    if (event.kind === 'session') this.cwd = event.cwd ?? this.cwd;
    if (event.kind === 'user' && this.task === undefined) this.task = this.safe(event.text, 'task');
    else if (event.kind === 'user') this.add('instructions', this.spoke('User', event.text));
    if (event.kind === 'message') this.spoke('Agent', event.text);
    if (event.kind === 'command') this.ran(event);
    if (event.kind === 'edit') this.touched('edited', event.paths);
    if (event.kind === 'read') this.touched('read', event.paths);
    if (event.kind === 'todos') this.todos = event.open.slice(0, most.todos).map((todo) => this.safe(todo, 'line'));
    if (event.kind === 'error') this.add('errors', this.safe(event.message, 'output'));
    if (event.kind === 'denied')
      this.add('errors', `${event.tool} was not permitted: ${this.safe(event.input, 'line')}`);
    if (event.kind === 'end') this.add('errors', this.safe(event.failure ?? '', 'output'));
  }

  private spoke(speaker: string, message: string): string {
    const text = this.safe(message, 'message');
    if (text) this.tail = [...this.tail, `${speaker}: ${text}`].slice(-most.tail);
    return text;
  }

  private ran(event: CommandEvent): void {
    const command = this.safe(event.command.trim(), 'line');
    const commands = parseCommands(event.command);
    const programs = programsOf(commands);
    const result = this.safe(resultOf(event, programs), 'line');
    const list = result.startsWith(failure) ? 'failing' : 'commands';
    const { read, edited } = filesIn(list === 'failing' ? [] : commands);
    this.touched('read', read);
    // What a file held then is of no use: the next agent reads it as it is now.
    const output = read.length > 0 ? '' : this.safe(event.output, 'output');
    const key = command.replace(/ 2>&1/g, '').replace(/\s+/g, ' ');
    // A run without a result does not show that an earlier failure is mended.
    if (event.exitCode === 0) {
      this.touched('edited', edited);
      const hasPassed = (failed: Program): boolean => programs.some((it) => it.decidesExit && isSame(it, failed));
      for (const run of this.failing) run.unproven = run.unproven.filter((failed) => !hasPassed(failed));
      this.failing = this.failing.filter((run) => run.key !== key && run.unproven.length > 0);
    }
    this.commands = this.commands.filter((run) => run.key !== key);
    const others = this[list].filter((run) => run.key !== key);
    this[list] = [...others, { command, result, output, key, unproven: programs }].slice(-most[list]);
  }

  private touched(list: 'edited' | 'read', paths: string[]): void {
    for (const path of paths) this.add(list, this.safe(this.cwd ? resolve(this.cwd, path) : path, 'line'));
  }

  private add(list: 'instructions' | 'edited' | 'read' | 'errors', text: string): void {
    if (text) this[list] = [...this[list].filter((other) => other !== text), text].slice(-most[list]);
  }

  private safe(text: string, kind: keyof typeof longest): string {
    return excerpt(text, longest[kind], this.redact);
  }
}

export async function digestEvents(events: AsyncIterable<AgentEvent>, redact: Redact): Promise<Digest> {
  const digest = new Digest(redact);
  for await (const event of events) digest.take(event);
  return digest;
}

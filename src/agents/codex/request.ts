import { commandOf } from '../../shell/script.js';
import type { AgentEvent } from '../event.js';
import { Json } from '../json.js';
import { todosIn } from '../transcript/session-file.js';

/** What one tool call asks for. */
export interface Request {
  /** Undefined stands for a command that a script computes. */
  commands?: (string | undefined)[];
  /** The files that its patches name. */
  patched?: string[];
  todos?: AgentEvent;
  /** The running command that it waits for. */
  awaits?: number;
  script?: true;
  /** The script also waits for running commands, so a result that it prints may be one of theirs. */
  polls?: boolean;
}

const shellTools = new Set(['shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const patchedFile = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function readRequest(tool: string, input: unknown): Request {
  const text = typeof input === 'string' ? input : '';
  if (tool === 'exec') return scriptRequest(text);
  const given = text ? Json.parse(text) : new Json(input);
  if (tool === 'apply_patch') return { patched: patchedFiles(given.text('input') ?? text) };
  if (tool === 'update_plan' && given.get('plan')) return { todos: todosIn(given.list('plan'), 'step') };
  if (tool === 'write_stdin') return { awaits: given.number('session_id') };
  const line = given.at(given.get('command') ? 'command' : 'cmd');
  const command = Array.isArray(line.value) ? commandOf(line.texts()) : line.text();
  if (!shellTools.has(tool) || command === undefined) return {};
  return isPatch(command) ? { patched: patchedFiles(command) } : { commands: [command] };
}

/** In code mode the model calls its tools from JavaScript. This reads what is written out there, and runs nothing. */
function scriptRequest(script: string): Request {
  const tokens = (script.match(token) ?? []).filter((text) => !/^\/[/*]/.test(text));
  const statuses = valuesOf(tokens, 'status');
  const plan = valuesOf(tokens, 'step').map((step, at) => new Json({ step, status: statuses[at] }));
  const commands = /\b(?:exec|shell)_command\b/.test(script) ? valuesOf(tokens, 'cmd', 'command') : [];
  return {
    script: true,
    polls: /\bwrite_stdin\b/.test(script),
    commands: commands.filter((command) => !isPatch(command ?? '')),
    patched: /\bapply_patch\b/.test(script) ? tokens.map(decode).flatMap(patchedFiles) : [],
    todos: script.includes('.update_plan(') ? todosIn(plan, 'step') : undefined,
  };
}

/** Codex applies such a command itself, and starts no shell. */
function isPatch(command: string): boolean {
  return /(?:^|&& ?)apply_?patch\s/.test(command) && command.includes('*** Begin Patch');
}

function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(patchedFile)].map(([, path = '']) => path.trim());
}

const comment = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/;
const literals = ['"', "'", '`'].map((mark) => String.raw`${mark}[^${mark}\\]*(?:\\.[^${mark}\\]*)*${mark}?`);
const token = new RegExp([comment.source, ...literals, String.raw`[\w$]+|\S`].join('|'), 'gs');
const escapeSequence = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gis;
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/** The values of a script's properties with these names, in order. Undefined stands for one that is computed. */
function valuesOf(tokens: string[], ...names: string[]): (string | undefined)[] {
  return tokens.flatMap((key, at) => {
    const [colon = '', value = '', next = ''] = tokens.slice(at + 1, at + 4);
    if (!/^[{,]$/.test(tokens[at - 1] ?? '') || !/^[:,}]$/.test(colon) || !names.includes(decode(key))) return [];
    const isLiteral = /^["']/.test(value) || (value[0] === '`' && !/(?<!\\)\$\{/.test(value));
    return [colon === ':' && isLiteral && /^[,}]$/.test(next) ? decode(value) : undefined];
  });
}

/** The text of a string literal. Any other token stays as it is. */
function decode(literal: string): string {
  if (!/^["'`]/.test(literal)) return literal;
  return literal.slice(1, -1).replace(escapeSequence, (_, point, unit, byte, letter: string) => {
    const hex: string | undefined = point ?? unit ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (escapes[letter] ?? letter);
  });
}

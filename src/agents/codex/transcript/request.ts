import { z } from 'zod';
import { commandOf } from '../../../shell/script.js';
import { maybe, parseJson } from '../../transcript/rules.js';
import { readScript } from './script.js';

/** What one tool call asks for. */
export interface Request {
  /** Undefined stands for a command that a script computes. */
  commands: (string | undefined)[];
  /** The files that its patches name. */
  patched: string[];
  todos?: string[];
  /** The running command that it waits for. */
  awaits?: string;
  script?: true;
  /** The script also waits for running commands, so a result that it prints may be one of theirs. */
  polls?: boolean;
}

const shellTools = new Set(['shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const patchedFile = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const patchCommand = /(?:^|&& ?)apply_?patch\s/;

const commandLine = z.union([z.string(), z.array(z.string()).transform(commandOf)]);
const toolArguments = z
  .object({
    cmd: maybe(commandLine),
    command: maybe(commandLine),
    input: maybe(z.string()),
    session_id: maybe(z.number()),
    plan: maybe(z.array(z.object({ step: z.string(), status: z.string() }))),
  })
  .catch({});

export function readRequest(tool: string, input: unknown): Request {
  const text = typeof input === 'string' ? input : '';
  if (tool === 'exec') return scriptRequest(text);
  const { cmd, command = cmd, plan, session_id, ...rest } = toolArguments.parse(parseJson(text) ?? input);
  const nothing: Request = { commands: [], patched: [] };
  if (tool === 'apply_patch') return { ...nothing, patched: patchedFiles(rest.input ?? text) };
  if (tool === 'update_plan') return { ...nothing, todos: plan && openSteps(plan) };
  if (tool === 'write_stdin') return { ...nothing, awaits: session_id?.toString() };
  if (!shellTools.has(tool) || command === undefined) return nothing;
  return isPatch(command) ? { ...nothing, patched: patchedFiles(command) } : { ...nothing, commands: [command] };
}

function scriptRequest(script: string): Request {
  const { strings, valuesOf } = readScript(script);
  const calls = (tool: RegExp): boolean => tool.test(script);
  const statuses = valuesOf('status');
  const plan = valuesOf('step').map((step = '', at) => ({ step, status: statuses[at] ?? '' }));
  const commands = calls(/\b(?:exec|shell)_command\b/) ? valuesOf('cmd', 'command') : [];
  return {
    script: true,
    polls: calls(/\bwrite_stdin\b/),
    commands: commands.filter((command) => !isPatch(command ?? '')),
    patched: calls(/\bapply_patch\b/) ? strings.flatMap(patchedFiles) : [],
    todos: calls(/\.update_plan\(/) ? openSteps(plan) : undefined,
  };
}

/** Codex applies such a command itself, and starts no shell. */
function isPatch(command: string): boolean {
  return patchCommand.test(command) && command.includes('*** Begin Patch');
}

function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(patchedFile)].map(([, path = '']) => path.trim());
}

function openSteps(plan: { step: string; status: string }[]): string[] {
  return plan.filter(({ step, status }) => step && status !== 'completed').map(({ step }) => step);
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import { builtInAgents } from '../../agents/agents.js';
import { withFolder } from '../../agents/files.js';
import type { BuiltInName } from '../../config/agents.js';
import { RelayError } from '../../relay/sessions/relay-error.js';
import { type PreviewOptions, previewRelay } from './preview.js';

const longestArgumentBytes = 8000;

export interface Opening {
  agent: BuiltInName;
  cwd: string;
  /** The agent's first message. It should begin with a heading. */
  relay: string;
}

/** Starts the target on this terminal from the other agent's session, and gives its exit code. */
export async function relay(options: PreviewOptions): Promise<number> {
  const { session, text } = await previewRelay(options);
  options.onNotice?.(`Relaying ${builtInAgents[session.agent].title} session ${session.id}: ${session.task}`);
  return openAgent({ agent: options.target, cwd: options.cwd ?? '.', relay: text });
}

/** Runs an agent on this terminal, with the person's own settings, and gives its exit code. */
export async function openAgent({ agent, cwd, relay }: Opening): Promise<number> {
  const program = await findAgent(agent);
  // Anything else might be taken for a flag, a subcommand or a slash command.
  const prompt = relay.startsWith('#') ? relay : `# Relay\n\n${relay}`;
  if (Buffer.byteLength(prompt) <= longestArgumentBytes) return runOnTerminal(program, prompt, cwd);
  return withFolder(resolve(tmpdir(), 'swarm-relay-'), async (folder) => {
    const file = join(folder, 'relay.md');
    await writeFile(file, prompt, { mode: 0o600 });
    const request = `Read all of ${file} first, and go on with the work that it describes.`;
    return runOnTerminal(program, `${prompt.slice(0, 200).split('\n')[0]}\n\n${request}`, cwd);
  });
}

export async function findAgent(agent: BuiltInName): Promise<string> {
  const program = await which(agent, { nothrow: true });
  if (program) return resolve(program);
  const hint = `Install it (${builtInAgents[agent].cli.install}), or print the relay with --dry-run`;
  throw new RelayError('no_program', { message: `${agent} is not on PATH`, hint });
}

/** Signals go to the agent and do not end swarm, which must still remove the relay's file. */
async function runOnTerminal(program: string, prompt: string, cwd: string): Promise<number> {
  const child = spawn(program, [prompt], { cwd, stdio: 'inherit' });
  const forward = (signal: NodeJS.Signals): void => {
    // A key press reaches the agent by itself, and a second Ctrl-C would tell it to quit.
    const fromKeyboard = process.stdin.isTTY && (signal === 'SIGINT' || signal === 'SIGQUIT');
    if (!fromKeyboard) child.kill(signal);
  };
  const signals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, forward);
  try {
    const [code, signal] = await once(child, 'exit');
    return code ?? 128 + constants.signals[signal as NodeJS.Signals];
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}

import { join } from 'node:path';
import { z } from 'zod';
import { swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { allowedEnvironment } from '../process/environment.js';
import type { Sandbox } from '../sandbox/open.js';
import type { Agent, AgentRequest, AgentUse, BuiltInAgent, Health } from './agent.js';
import { askCli, askProgram, type Reply, requireFlags, unavailable, withoutTrace } from './cli.js';
import { withFolder } from './files.js';

/** Enough for an agent to be given the arguments of a sandboxed run. No command is run in it. */
const idleSandbox: Omit<Sandbox, 'shared'> = {
  paths: [],
  network: false,
  env: {},
  wrap: (words) => words,
  close: async () => {},
};

/** `probe` says what it found, or throws a `SwarmError` if that is a fault. */
export async function examine(name: string, probe: () => Promise<string>): Promise<Health> {
  try {
    return { name, ok: true, detail: await probe() };
  } catch (error) {
    if (!(error instanceof SwarmError)) throw error;
    return { name, ok: false, detail: error.problems[0]?.message ?? error.message, fix: error.problems[0]?.hint };
  }
}

/** `startSandbox` is absent with `sandbox: false`. */
export async function cliHealth(
  agent: BuiltInAgent,
  use: AgentUse = {},
  startSandbox?: () => Promise<void>,
): Promise<Health[]> {
  const { name, install } = agent.cli;
  const installed = await examine(name, async () => {
    const { ok, lastLine } = await askCli(agent.cli, ['--version']);
    if (ok) return lastLine;
    throw unavailable(`${name} does not start (${lastLine})`, `Install it again: ${install}`);
  });
  if (!installed.ok) return [installed];
  return Promise.all([
    installed,
    examine(`${name} flags`, () => tryArguments(agent, use, startSandbox !== undefined)),
    examine(`${name} login`, agent.login),
    examine(`${name} sandbox`, async () => startSandbox?.().then(() => 'starts') ?? 'off (sandbox: false)'),
  ]);
}

async function tryArguments(agent: BuiltInAgent, use: AgentUse, confined: boolean): Promise<string> {
  const { cli } = agent;
  const isWrapper = !(await requireFlags(cli));
  const reviewer = { role: 'reviewer', access: 'read', schema: z.object({ ok: z.boolean() }) } as const;
  for (const call of [{ role: 'author', access: 'write' } as const, reviewer]) {
    const { ok, errors, lastLine } = await startWithoutPrompt(agent, { ...use, ...call }, { confined, isWrapper });
    if (ok || cli.noPrompt.test(errors)) continue;
    const hint = agent.diagnose?.({ exitCode: null, started: false, stderr: errors });
    // It may have failed only because it could write nothing.
    if (isWrapper && hint === undefined) return `not tried, since ${cli.name} is a wrapper`;
    const why = /^error\b.*/im.exec(errors)?.[0] ?? lastLine;
    throw unavailable(`${cli.name} does not start as ${call.role} (${why})`, hint ?? `Update it: ${cli.install}`);
  }
  return 'starts with the arguments of an author and of a reviewer';
}

/** Starts an agent as a task would, but with an empty prompt, which no model is asked about. */
export function startWithoutPrompt(
  agent: Agent,
  call: AgentUse & Pick<AgentRequest, 'role' | 'access' | 'schema'>,
  { confined, isWrapper, timeoutMs }: { confined?: boolean; isWrapper?: boolean; timeoutMs?: number },
): Promise<Reply> {
  return withFolder(join(swarmHome(), 'probe-'), async (folder) => {
    const sandbox = confined ? { ...idleSandbox, shared: folder } : undefined;
    const request = { checkout: folder, ...call, worktree: folder, promptFile: join(folder, 'prompt'), sandbox };
    const { command, env, finish } = await agent.invocation({ ...request, env: allowedEnvironment([]) });
    return askProgram(isWrapper ? await withoutTrace(command) : command, env, timeoutMs).finally(finish);
  });
}

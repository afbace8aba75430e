import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { agentFor } from '../agents/agents.js';
import { agentsOf } from '../config/agents.js';
import type { AgentChoice, Settings } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { git } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { newMark } from '../process/mark.js';
import { readTail } from '../process/read-part.js';
import { supervise } from '../process/supervise.js';
import { requireSandbox } from '../sandbox/sandboxed.js';
import { quoteWord } from '../shell/script.js';
import { originOf } from '../task/origin.js';
import { newId } from '../task/task.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { leaseSlot } from '../worktree/pool.js';
import { runNow, sandboxFor, taskEnvironment } from '../worktree/run-command.js';

const timeoutMs = 60_000;
const outputTailBytes = 2000;

/** Runs a script in one sandbox, and gives its output. `undefined` if there is no such sandbox to try. */
type Runner = (script: string) => Promise<string | undefined>;

/** Throws unless a sandboxed command can write in a real worktree, and cannot outside it. An agent's own sandbox too. */
export async function trySandbox(
  repo: Repository,
  settings: Settings,
  agents: AgentChoice[] = agentsOf(settings),
): Promise<void> {
  if (!settings.sandbox) return;
  await requireSandbox();
  const { slot, release } = await leaseSlot(repo);
  try {
    const base = await emptyCommit(repo);
    const { cwd, aside } = await slot.open(base, undefined);
    // Without `sandbox.write`, since a write that the user has allowed must not fail the trial.
    const closed = { ...settings, sandbox: { ...settings.sandbox, write: [] }, network: false, services: [] };
    const context: AttemptContext = {
      repo,
      task: { id: newId('trial'), base, settings: closed, origin: originOf(repo) },
      checkout: repo.cwd,
      secrets: [],
      copies: [],
      redact: (text) => text,
      mark: newMark(),
      logs: join(aside, 'trial'),
      signal: new AbortController().signal,
    };
    await mkdir(context.logs, { recursive: true });
    const asCheck: Runner = async (run) =>
      (await runNow(context, { run, worktree: cwd, timeoutMs, log: 'trial' })).output;
    await tryWrites(repo, cwd, 'The sandbox', asCheck);
    const builtIn = new Map(agents.filter(({ command }) => !command).map((choice) => [choice.name, choice]));
    for (const [name, choice] of builtIn)
      await tryWrites(repo, cwd, `The sandbox of ${name}`, (script) => runAsAgent(context, choice, cwd, script));
  } finally {
    await slot.remove().finally(release);
  }
}

async function runAsAgent(
  context: AttemptContext,
  choice: AgentChoice,
  worktree: string,
  script: string,
): Promise<string | undefined> {
  const agent = agentFor(choice);
  const sandbox = agent.inOwnSandbox && (await sandboxFor(context, worktree));
  if (!sandbox) return undefined;
  try {
    const request = { worktree, env: taskEnvironment(context, worktree), sandbox };
    const invocation = await agent.inOwnSandbox?.(request, ['/bin/sh', '-c', script]);
    if (!invocation) return undefined;
    const log = join(context.logs, `${choice.name}.log`);
    await supervise({ ...invocation, cwd: worktree, timeoutMs, log }, context);
    return await readTail(log, outputTailBytes);
  } finally {
    await sandbox.close();
  }
}

async function tryWrites({ cwd, commonDir }: Repository, worktree: string, which: string, run: Runner): Promise<void> {
  const name = `.swarm-${newId('trial')}`;
  const outside = [cwd, commonDir, homedir(), dirname(worktree)].map((folder) => join(folder, name));
  const tries = outside.map((file) => `touch ${quoteWord(file)} 2> /dev/null || true`);
  // By its resolved path, as most programs do: that needs every folder above the worktree.
  const output = await run([...tries, `cd -P . && touch "$PWD/${name}.inside"`].join('\n'));
  if (output === undefined) return;
  // The real disk is checked and not the exit code, since a write may succeed in an overlay that is thrown away.
  const escaped = outside.filter((file) => existsSync(file));
  for (const file of escaped) await rm(file);
  if (escaped.length === 0 && existsSync(join(worktree, `${name}.inside`))) return;
  throw new SwarmError('missing', {
    message:
      escaped.length > 0
        ? `${which} lets a command write outside its worktree, in ${escaped.map((file) => dirname(file)).join(', ')}`
        : `${which} lets no command write in its worktree (${output.trim().split('\n').slice(-2).join(' ') || 'it gave no reason'})`,
    hint: 'Start swarm outside any other sandbox, or set `sandbox: false` in swarm.yaml to run without one',
  });
}

/** With no files to check out, the worktree costs the same in any repository. The commit is always the same one. */
async function emptyCommit(repo: Repository): Promise<string> {
  const tree = await git(repo, ['mktree'], { input: '' });
  const who = 'swarm <swarm@localhost> 0 +0000';
  const input = `tree ${tree}\nauthor ${who}\ncommitter ${who}\n\nTry the sandbox\n`;
  return git(repo, ['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}

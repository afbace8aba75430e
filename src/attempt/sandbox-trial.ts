import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import type { Settings } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { git } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { newMark } from '../process/mark.js';
import { requireSandbox } from '../sandbox/sandbox.js';
import { originOf } from '../task/origin.js';
import { newId } from '../task/task.js';
import { leaseSlot } from '../worktree/pool.js';
import { type AttemptContext, runShell } from '../worktree/run-command.js';

const timeoutMs = 60_000;

/** Throws unless a sandboxed command can write in a real worktree, and cannot outside it. */
export async function trySandbox(repo: Repository, settings: Settings): Promise<void> {
  if (!settings.sandbox) return;
  await requireSandbox();
  const { slot, release } = await leaseSlot(repo);
  try {
    const base = await emptyCommit(repo);
    const { cwd, aside } = await slot.open(base, undefined);
    // What the user has opened on purpose is no fault.
    const closed = { ...settings, sandbox: { ...settings.sandbox, write: [] }, network: false };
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
    await tryWrites(context, cwd);
  } finally {
    await slot.remove().finally(release);
  }
}

async function tryWrites(context: AttemptContext, worktree: string): Promise<void> {
  const name = `.swarm-${newId('trial')}`;
  const { cwd, commonDir } = context.repo;
  const outside = [cwd, commonDir, homedir(), dirname(worktree)].map((folder) => join(folder, name));
  const tries = outside.map((file) => `touch ${quote([file])} 2> /dev/null || true`);
  // By its resolved path, as most programs do: that needs every folder above the worktree.
  const run = [...tries, `cd -P . && touch "$PWD/${name}.inside"`].join('\n');
  const { output } = await runShell(context, { run, worktree, timeoutMs, log: 'trial' });
  // The disk decides, since a write may succeed into a layer that is thrown away.
  const escaped = outside.filter((file) => existsSync(file));
  for (const file of escaped) await rm(file);
  if (escaped.length === 0 && existsSync(join(worktree, `${name}.inside`))) return;
  throw new SwarmError('missing', {
    message:
      escaped.length > 0
        ? `The sandbox lets a command write outside its worktree, in ${escaped.map((file) => dirname(file)).join(', ')}`
        : `The sandbox lets no command write in its worktree (${output.trim().split('\n').at(-1) || 'it gave no reason'})`,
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

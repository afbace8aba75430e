import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectFolder } from '../../src/agents/claude/session.js';
import { fixtureText } from '../agents/recorded.js';

export const recordedTask = 'Make the cart total 2.';

/** Saves a recorded session in the site's home, as if it had run in `cwd` some hours ago. */
export function saveSession(site, agent, { id, task = recordedTask, cwd = site.repo, hoursAgo = 1, edit = String }) {
  const at = new Date(Date.now() - hoursAgo * 3_600_000);
  const inJson = (text) => () => JSON.stringify(text).slice(1, -1);
  const text = fixtureText(agent === 'codex' ? 'codex-code-mode' : 'claude-work')
    .replace(/(?<="id":")[^"]+/, (first) => (agent === 'codex' ? id : first))
    .replace(/(?<="timestamp":")[^"]+/g, at.toISOString())
    .replaceAll('/home/dev/shop', inJson(cwd))
    .replaceAll(recordedTask, inJson(task));
  const file =
    agent === 'codex'
      ? join(site.home, `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`)
      : join(projectFolder(join(site.home, '.claude'), cwd), `${id}.jsonl`);
  save(file, edit(text));
  utimesSync(file, at, at);
  return file;
}

export function save(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export function addWorktree(site, folder = join(site.home, 'side')) {
  site.git('worktree', 'add', '-q', '--detach', folder);
  return folder;
}

/** Puts in an agent that saves its arguments and then runs `script`. Gives a reader of those arguments. */
export function fakeAgent(site, name, script = '') {
  site.program(name, `printf '%s\\0' "$@" > "$SCRATCH/arguments"\n${script}`);
  return () => readFileSync(join(site.root, 'arguments'), 'utf8').split('\0').slice(0, -1);
}

import { pathMatcher } from '../../config/path-patterns.js';
import { type Change, pathsOf } from '../../git/change.js';
import { linkedNames } from '../../git/symlinks.js';
import { listed } from '../../report/wording.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import type { RaisedFlag } from './policy.js';

/** Files that an agent's CLI takes instructions or settings from. */
const instructions = [
  '**/{agents,agents.override,claude,claude.local,gemini}.md',
  '**/{.agents,.codex,.claude,.gemini,.opencode,.cursor,.windsurf}/**',
  '**/{.mcp.json,opencode.json,opencode.jsonc,.cursorrules,.windsurfrules,.aider.conf.yml}',
  '.github/{copilot-instructions.md,instructions/**}',
];

const workflows = [
  '{.github,.gitea,.forgejo}/{workflows,actions}/**',
  '{.circleci,.buildkite,.woodpecker,.gitlab/ci}/**',
  '{.gitlab-ci,.travis,.drone,.woodpecker,azure-pipelines,bitbucket-pipelines}.{yml,yaml}',
  'jenkinsfile',
];

type Matcher = (path: string) => boolean;

const defaults = ['swarm.{yaml,yml}', ...workflows, ...instructions];

export async function flagProtected(context: AttemptContext, changes: Change[]): Promise<RaisedFlag[]> {
  const { protect } = context.task.settings;
  if (protect?.length === 0) return [];
  const paths = await changedAmong(context, changes, protect ? pathMatcher(protect) : inAnyCase(defaults));
  return paths.length === 0 ? [] : [{ kind: 'protected', message: `protected files changed: ${listed(paths)}`, paths }];
}

export function changedInstructions(context: AttemptContext, changes: Change[]): Promise<string[]> {
  return changedAmong(context, changes, inAnyCase(instructions));
}

/** `AGENTS.md` is often a link, and changes with the file that it points to. */
async function changedAmong({ repo, task }: AttemptContext, changes: Change[], matches: Matcher): Promise<string[]> {
  const namesOf = await linkedNames(repo, task.base);
  return changes.flatMap(pathsOf).filter((path) => namesOf(path).some((name) => matches(name)));
}

/** macOS opens `Claude.md` when asked for `CLAUDE.md`. */
function inAnyCase(patterns: string[]): Matcher {
  // A folder can be added as a link, which has no paths below it.
  const matches = pathMatcher([...patterns, ...patterns.map((pattern) => pattern.replace(/\/\*\*$/, ''))]);
  return (path) => matches(path.toLowerCase());
}

import { pathMatcher } from '../../config/path-patterns.js';
import { type Change, pathsOf } from '../../git/change.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { listed } from '../checks/already-failing.js';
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

const defaults = ['swarm.{yaml,yml}', ...workflows, ...instructions];

export function flagProtected({ task }: AttemptContext, changes: Change[]): RaisedFlag[] {
  const paths = protectedAmong(changes.flatMap(pathsOf), task.settings.protect);
  return paths.length === 0 ? [] : [{ kind: 'protected', message: `protected files changed: ${listed(paths)}`, paths }];
}

/** The paths whose change a person must see. The defaults hold in any letter case, as a Mac would open them. */
export function protectedAmong(paths: string[], protect: string[] | undefined): string[] {
  if (protect) return protect.length > 0 ? paths.filter(pathMatcher(protect)) : [];
  return matching(paths, defaults);
}

export function instructionsAmong(paths: string[]): string[] {
  return matching(paths, instructions);
}

function matching(paths: string[], patterns: string[]): string[] {
  // A folder can be added as a link, which has no paths below it.
  const matches = pathMatcher([...patterns, ...patterns.map((pattern) => pattern.replace(/\/\*\*$/, ''))]);
  return paths.filter((path) => matches(path.toLowerCase()));
}

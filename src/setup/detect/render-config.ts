import { escapePath } from 'tinyglobby';
import type { DetectedCheck } from './detect-project.js';

export interface FirstSettings {
  setup: string[];
  checks: DetectedCheck[];
  /** Checks that did not work, each with the reason. */
  setAside: (DetectedCheck & { why: string })[];
}

/** From the repository's root, so that swarm.yaml holds no path of one machine. */
export const SCHEMA_FILE = '.swarm/schema.json';

/** The text of a first swarm.yaml. Every commented setting is valid once its "# " is removed. */
export function renderConfig({ setup, checks, setAside }: FirstSettings, hook: string[], envFiles: string[]): string {
  const lines = [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    '# Settings for swarm. Every key is optional. For completion in an editor, run swarm schema --write.',
    '\n# Prepares each worktree, with network.',
    ...(setup.length > 0 ? ['setup:', ...setup.map((command) => `  - ${scalar(command)}`)] : ['# setup: make deps']),
    '\n# Run on every result, without network. A task adds its own with "verify".',
    'checks:',
    ...(checks.length > 0 ? checks.map((check) => `  - ${renderCheck(check)}`) : ['  # - make test']),
    ...setAside.map((check) => `  # When it was tried, this ${check.why}.\n  # - ${renderCheck(check)}`),
    ...(hook.length > 0 ? ['  # swarm runs no git hooks. Your pre-commit hook runs this:'] : []),
    ...hook.map((command) => `  # - ${scalar(command)}`),
  ];
  if (envFiles.length > 0) {
    lines.push('\n# Ignored files to bring into each worktree. The agent can read them.');
    lines.push(`# copy: [${envFiles.map((file) => scalar(escapePath(file))).join(', ')}]`);
  }
  const defaults = ['agent: codex', 'concurrency: 4', 'timeout: 30m', 'attempts: 3', 'network: false'];
  return [...lines, '\n# The defaults.', ...defaults.map((line) => `# ${line}`), ''].join('\n');
}

function renderCheck({ run, cwd, paths }: DetectedCheck): string {
  if (cwd === undefined) return scalar(run);
  const limit = paths ? `, paths: [${paths.map(scalar).join(', ')}]` : '';
  return `{ run: ${scalar(run)}, cwd: ${scalar(cwd)}${limit} }`;
}

// Quoted unless it is safe inside and outside brackets alike.
function scalar(text: string): string {
  return /^[\w.][\w ./=&*-]*$/.test(text) && text !== 'null' ? text : JSON.stringify(text);
}

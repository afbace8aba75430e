import { escapePath } from 'tinyglobby';
import type { DetectedCheck } from './detect-project.js';

export interface FirstSettings {
  setup: string[];
  checks: DetectedCheck[];
  /** Checks that did not work, each with the reason. */
  setAside: { check: DetectedCheck; why: string }[];
  envFiles: string[];
  hookCommands: string[];
}

/** From the repository's root, so that swarm.yaml holds no path of one machine. */
export const SCHEMA_FILE = '.swarm/schema.json';

/** The text of a first swarm.yaml. Every commented setting is valid once its "# " is removed. */
export function renderConfig({ setup, checks, setAside, envFiles, hookCommands }: FirstSettings): string {
  const offered = hookCommands.map((command) => `  # - ${scalar(command)}`);
  const sections = [
    [
      `# yaml-language-server: $schema=${SCHEMA_FILE}`,
      '# Settings for swarm. Every key is optional. For completion in an editor, run swarm schema --write.',
    ],
    [
      '# Prepares each worktree, with network.',
      ...(setup.length > 0 ? ['setup:', ...setup.map((command) => `  - ${scalar(command)}`)] : ['# setup: make deps']),
    ],
    [
      '# Run on every result, without network. A task adds its own with "verify".',
      'checks:',
      ...(checks.length > 0 ? checks.map((check) => `  - ${renderCheck(check)}`) : ['  # - make test']),
      ...setAside.flatMap(({ check, why }) => [`  # When it was tried, this ${why}.`, `  # - ${renderCheck(check)}`]),
      ...(offered.length > 0 ? ['  # swarm runs no git hooks. Your pre-commit hook runs this:', ...offered] : []),
    ],
    envFiles.length === 0
      ? []
      : [
          '# Ignored files to bring into each worktree. The agent can read them.',
          `# copy: [${envFiles.map((file) => scalar(escapePath(file))).join(', ')}]`,
        ],
    ['# The defaults.', '# agent: codex', '# concurrency: 4', '# timeout: 30m', '# attempts: 3', '# network: false'],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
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

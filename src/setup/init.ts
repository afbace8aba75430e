import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { refuse } from '../config/bad-input.js';
import { findConfigFile } from '../config/config-file.js';
import { messageOf } from '../error/swarm-error.js';
import { openRepository } from '../git/repository.js';
import { type DetectedCheck, detectProject, isFirst } from './detect/detect-project.js';
import { renderConfig } from './detect/render-config.js';
import { findWhatWorks, type Trial, type TrialOptions } from './trial/find-what-works.js';

export interface InitOptions extends TrialOptions {
  cwd?: string;
  /** Replace the settings file that is there. */
  force?: boolean;
}

export interface InitResult {
  /** The absolute path of what was written. */
  file: string;
  setup: string[];
  checks: DetectedCheck[];
  /** How these settings fared in the sandbox. Absent if they were not tried. */
  trial?: Trial;
  /** What the user should know or do next, one line each. */
  notes: string[];
}

/** Writes a first swarm.yaml, with the set-up and checks that the repository's files call for and that work. */
export async function init({ cwd = '.', force = false, ...options }: InitOptions = {}): Promise<InitResult> {
  const repo = await openRepository(cwd);
  const root = repo.cwd;
  const existing = await findConfigFile(root);
  if (existing && !force) refuse(existing, 'the file already exists', 'Edit it, or replace it with swarm init --force');
  const detected = await detectProject(root);
  const { setup, setAside, trial, notes: advice, ...chosen } = await findWhatWorks(repo, detected, options);
  // The trial may have narrowed one check to a command that another runs too.
  const checks = chosen.checks.filter(isFirst);
  const written = [...checks, ...setAside].filter(({ cwd }) => cwd === undefined).map(({ run }) => run);
  const hookCommands = [...new Set(detected.hookCommands)].filter((command) => !written.includes(command));
  const notes = [...advice, ...detected.notes];
  if (checks.length === 0)
    notes.push('No checks were found. Add your test command under "checks", or nothing will test the results.');
  if (hookCommands.length > 0)
    notes.push('swarm runs no git hooks. Your pre-commit hook is offered under "checks", as a comment.');
  const text = renderConfig({ setup, checks, setAside }, hookCommands, detected.envFiles);
  // Under the name that it has, since a second spelling beside it would be an error.
  const file = resolve(root, existing ?? 'swarm.yaml');
  await writeFile(file, text, { flag: force ? 'w' : 'wx' }).catch((error: unknown) => {
    refuse(file, `the file cannot be written (${messageOf(error)})`, 'Check its permissions, and those of its folder');
  });
  return { file, setup, checks, trial, notes };
}

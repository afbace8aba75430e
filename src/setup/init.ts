import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { findConfigFile } from '../config/config-file.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { openRepository } from '../git/repository.js';
import type { ProjectOptions } from '../store/project.js';
import { type DetectedCheck, detectProject } from './detect/detect-project.js';
import { renderConfig } from './detect/render-config.js';
import { findWhatWorks, type Trial } from './trial/find-what-works.js';

export interface InitOptions extends Pick<ProjectOptions, 'cwd' | 'onNotice'> {
  /** Replace the settings file that is there. */
  force?: boolean;
  /** `false` writes what was found without running it. */
  trial?: boolean;
  /** Ends the trial. What was found is then written untried. */
  signal?: AbortSignal;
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
  if (existing !== undefined && !force) {
    const hint = 'Edit it, or replace it with swarm init --force';
    throw new SwarmError('input', { file: existing, message: 'the file already exists', hint });
  }
  const detected = await detectProject(root);
  const { setup, checks, setAside, trial, notes: advice } = await findWhatWorks(repo, detected, options);
  const hookCommands = detected.hookCommands.filter((command) => !checks.some(({ run }) => run === command));
  const notes = [...advice, ...detected.notes];
  if (checks.length === 0)
    notes.push('No checks were found. Add your test command under "checks", or nothing will test the results.');
  if (hookCommands.length > 0)
    notes.push('swarm runs no git hooks. Your pre-commit hook is offered under "checks", as a comment.');
  const text = renderConfig({ setup, checks, setAside, hookCommands, envFiles: detected.envFiles });
  // Under the name that it has, since a second spelling beside it would be an error.
  const file = resolve(root, existing ?? 'swarm.yaml');
  await writeFile(file, text, { flag: force ? 'w' : 'wx' }).catch((error: unknown) => {
    const message = `the file cannot be written (${messageOf(error)})`;
    throw new SwarmError('input', { file, message, hint: 'Check the permissions of the file and its folder' });
  });
  return { file, setup, checks, trial, notes };
}

import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { findConfigFile } from '../config/config-file.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { openRepository } from '../git/repository.js';
import type { ProjectOptions } from '../store/project.js';
import { type DetectedCheck, detectProject } from './detect/detect-project.js';
import { renderConfig } from './detect/render-config.js';

export interface InitOptions extends Pick<ProjectOptions, 'cwd'> {
  /** Replace the settings file that is there. */
  force?: boolean;
}

export interface InitResult {
  /** The absolute path of what was written. */
  file: string;
  setup: string[];
  checks: DetectedCheck[];
  /** What the user should know or do next, one line each. */
  notes: string[];
}

/** Writes a first swarm.yaml, with the set-up and checks that the repository's files call for. */
export async function init({ cwd = '.', force = false }: InitOptions = {}): Promise<InitResult> {
  const root = (await openRepository(cwd)).cwd;
  const existing = await findConfigFile(root);
  if (existing !== undefined && !force) {
    const hint = 'Edit it, or replace it with swarm init --force';
    throw new SwarmError('input', { file: existing, message: 'the file already exists', hint });
  }
  const detected = await detectProject(root);
  // Under the name that it has, since a second spelling beside it would be an error.
  const file = resolve(root, existing ?? 'swarm.yaml');
  await writeFile(file, renderConfig(detected), { flag: force ? 'w' : 'wx' }).catch((error: unknown) => {
    const message = `the file cannot be written (${messageOf(error)})`;
    throw new SwarmError('input', { file, message, hint: 'Check the permissions of the file and its folder' });
  });
  return { file, setup: detected.setup, checks: detected.checks, notes: detected.notes };
}

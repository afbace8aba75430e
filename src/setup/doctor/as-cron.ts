import { execa } from 'execa';
import { envFilePath } from '../../config/env-file.js';
import type { Settings } from '../../config/settings.js';
import { nightEnvironment } from '../schedule/environment.js';
import { cliScript } from '../schedule/line.js';
import type { Result } from './result.js';

export interface Visit {
  cwd: string;
  root: string;
  files: string[];
  settings: Settings[];
  signal: AbortSignal;
}

/** The whole examination, by a second swarm that has only what a schedule's line would give it, and the env file. */
export async function examineAsCron({ cwd, root, files, settings, signal }: Visit): Promise<Result[]> {
  const { pinned, lacking, differing } = await nightEnvironment(root, settings);
  const args = [cliScript, '-C', cwd, '--json', 'doctor', '--rehearse', '--here', '--', ...files];
  const { stdout, stderr } = await execa(process.execPath, args, {
    cwd: '/',
    env: pinned,
    extendEnv: false,
    stdin: 'ignore',
    // Ctrl-C would otherwise reach it twice, and the second signal skips its clean-up.
    detached: true,
    cancelSignal: signal,
    forceKillAfterDelay: false,
    reject: false,
  });
  signal.throwIfAborted();
  const results: Result[] | undefined = JSON.parse(stdout || '{}').results;
  if (results === undefined) throw new Error(`The rehearsal broke off: ${stderr}`);

  const warn = (names: string[], text: string, fix: string): Result[] =>
    names.length > 0 ? [{ name: 'env file', status: 'warning', detail: `${text} ${names.join(', ')}`, fix }] : [];
  return [
    ...warn(
      Object.keys(lacking),
      "cron will not get this shell's",
      `Add them to ${envFilePath()}, as swarm schedule --install does`,
    ),
    ...warn(
      differing,
      'cron will get another value than this shell for',
      `If that is not meant, edit ${envFilePath()}`,
    ),
    ...results,
  ];
}

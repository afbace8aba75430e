import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { git } from '../../git/git.js';
import { toolsUnder } from '../../sandbox/checkout-view.js';
import { isWithin } from '../../sandbox/policy.js';
import { resolveFrom } from '../files.js';

/** Each takes a mount. A folder with more is the project's, and not an agent's. */
const mostTracked = 300;

/** The user's file that an argument names, if that is a script, as in `node tools/agent.js`. */
export function scriptIn(checkout: string, argument: string): string | undefined {
  const path = resolveFrom(checkout, argument);
  const stats = /[./]/.test(argument) && existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() && (stats.mode & 0o100 || /\.(?:[cm]?[jt]s|py|rb|sh|jar)$/.test(path)) ? path : undefined;
}

/**
 * A program, and what it may load from the user's checkout: the install that it belongs to, or else the tracked files
 * of its folder. For the rest of the checkout the sandbox shows the worktree, where an attempt may have changed them.
 */
export async function filesOf(checkout: string, program: string): Promise<string[]> {
  const files = [program];
  for (const folder of new Set([program, realpathSync(program)].map((path) => dirname(path)))) {
    if (folder === checkout || !isWithin(checkout, folder)) continue;
    const packages = /^.*?\/node_modules(?=\/)/.exec(`${folder.slice(checkout.length)}/`)?.[0];
    const installs = await toolsUnder(checkout, [packages ? checkout + packages : folder]);
    const tracked = (await git({ cwd: checkout }, ['ls-files', '-z', '--', `:(literal)${folder}`])).split('\0');
    const beside = tracked.length > mostTracked ? [] : tracked.filter(Boolean).map((path) => resolve(checkout, path));
    // A link could lead to any of the user's files.
    files.push(...installs, ...beside.filter((path) => existsSync(path) && realpathSync(path) === path));
  }
  return files;
}

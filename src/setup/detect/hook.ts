import { access, constants } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { quoteWord, splitScript } from '../../shell/script.js';
import { askGit, type Folder, textAt } from './folder.js';

const BOILERPLATE = /^#!.*|^\s*\. .*husky\.sh.*|^\s*set -\w+(?: pipefail)?\s*$|^\s*exec /gm;
const MAX_COMMANDS = 5;

/** The commands that the project's pre-commit hook runs. */
export async function detectHook(root: string, top: Folder): Promise<string[]> {
  if (top.has('.husky/pre-commit')) return commandsOf(top.read('.husky/pre-commit')) ?? ['sh -e .husky/pre-commit'];
  if (top.has('.pre-commit-config.yaml')) return ['pre-commit run --all-files'];
  // This follows core.hooksPath too.
  const [hooks = ''] = await askGit(root, ['rev-parse', '--git-path', 'hooks']);
  const path = resolve(root, hooks, 'pre-commit');
  if (!hooks || (await access(path, constants.X_OK).catch(() => true))) return [];
  const file = relative(root, path);
  // In a worktree, .git is a file.
  const inGit = file.startsWith('.git/') && `"$(git rev-parse --git-common-dir)"/${quoteWord(file.slice(5))}`;
  return commandsOf(textAt(path)) ?? [inGit || quoteWord(top.has(file) ? `./${file}` : path)];
}

/** `undefined` if the script is more than a short list of shell commands. */
function commandsOf(script: string): string[] | undefined {
  if (/^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(script) || /\0|\$0/.test(script.replace(BOILERPLATE, ''))) return undefined;
  const commands = splitScript(script.replaceAll('\r', '').replace(BOILERPLATE, ''));
  return commands.length > MAX_COMMANDS || commands.some((command) => command.includes('\n')) ? undefined : commands;
}

import { access, constants, readFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { quoteWord, splitScript } from '../../shell/script.js';
import { askGit } from './ask-git.js';
import type { Folder } from './folder.js';

const BOILERPLATE = /^#!.*|^\s*\. .*husky\.sh.*|^\s*set -\w+(?: pipefail)?\s*$|^\s*exec /gm;
const MAX_COMMANDS = 5;

/** The commands that the project's pre-commit hook runs. */
export async function detectHook(root: string, top: Folder): Promise<string[]> {
  if (top.has('.husky/pre-commit'))
    return commandsOf(await top.read('.husky/pre-commit')) ?? ['sh -e .husky/pre-commit'];
  if (top.has('.pre-commit-config.yaml')) return ['pre-commit run --all-files'];
  // This follows core.hooksPath too.
  const [hooks] = await askGit(root, ['rev-parse', '--git-path', 'hooks']);
  if (hooks === undefined) return [];
  const path = join(resolve(root, hooks), 'pre-commit');
  const script = await access(path, constants.X_OK)
    .then(() => readFile(path, 'utf8'))
    .catch(() => undefined);
  if (script === undefined) return [];
  const file = relative(root, path);
  if (top.has(file)) return commandsOf(script) ?? [quoteWord(`./${file}`)];
  // In a worktree, .git is a file.
  return (
    commandsOf(script) ?? [
      file.startsWith('.git/') ? `"$(git rev-parse --git-common-dir)"/${quoteWord(file.slice(5))}` : quoteWord(path),
    ]
  );
}

/** `undefined` if the script is more than a short list of shell commands. */
function commandsOf(script: string): string[] | undefined {
  if (/^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(script) || /\0|\$0/.test(script.replace(BOILERPLATE, ''))) return undefined;
  const commands = splitScript(script.replaceAll('\r', '').replace(BOILERPLATE, ''));
  return commands.length > MAX_COMMANDS || commands.some((command) => command.includes('\n')) ? undefined : commands;
}

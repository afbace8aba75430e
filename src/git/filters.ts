import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { quoteWord } from '../shell/script.js';
import { fields, tryGit } from './git.js';
import type { Repository } from './repository.js';

/** A clean and smudge filter from the user's git config. Its commands can be run from any worktree. */
export interface Filter {
  name: string;
  commands: { clean?: string; smudge?: string; process?: string };
}

const recent = new LRUCache<string, Promise<Filter[]>>({ max: 8, ttl: 2000 });

/** All but Git LFS, which is made for worktrees. A change to the repository's own config counts at once. */
export function readFilters(repo: Repository): Promise<Filter[]> {
  const key = `${repo.cwd} ${statSync(join(repo.commonDir, 'config'), { throwIfNoEntry: false })?.ctimeMs}`;
  const filters = recent.get(key) ?? askForFilters(repo);
  recent.set(key, filters, { noUpdateTTL: true });
  return filters;
}

async function askForFilters(repo: Repository): Promise<Filter[]> {
  const keys = String.raw`^filter\..+\.(clean|smudge|process)$`;
  const filters = new Map<string, Filter>();
  for (const entry of fields((await tryGit(repo, ['config', '-z', '--get-regexp', keys])).stdout)) {
    const [, name, step = '', command = ''] = /^filter\.(.+)\.(\w+)\n([\s\S]*)$/.exec(entry) ?? [];
    if (name === undefined || name === 'lfs') continue;
    const commands = { ...filters.get(name)?.commands, [step]: command && asInCheckout(repo.cwd, command) };
    filters.set(name, { name, commands });
  }
  return [...filters.values()];
}

/** The git settings for a worktree. */
export function filterSettings(filters: Filter[]): string[] {
  return filters.flatMap(({ name, commands }) => [
    ...Object.entries(commands).map(([step, command]) => `filter.${name}.${step}=${command}`),
    // Otherwise git stores the plain text when the filter fails.
    ...(encrypts(name) && commands.clean && commands.smudge ? [`filter.${name}.required=true`] : []),
  ]);
}

/** By the names that git-crypt, transcrypt, git-agecrypt, sops, ansible-vault and strongbox give their filters. */
export function encrypts(filter: string): boolean {
  return /crypt|sops|vault|strongbox/i.test(filter);
}

/**
 * Filters run outside the sandbox, so a script must be the user's and not the agent's copy. And git-crypt looks for
 * its key in the git folder, which in a worktree has none.
 */
function asInCheckout(checkout: string, command: string): string {
  // git replaces `%f` and `%%` in the whole line.
  const quoted = (path: string): string => quoteWord(join(checkout, path)).replaceAll('%f', "%''f");
  if (!command.includes('%f'))
    return `unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; cd ${quoted('.')} || exit; ${command}`;
  // It may open the file that it is told of, so it has to stay in the worktree.
  const withOwnScripts = command.replace(/(?<=^|\s)(["']?)([\w.@+-]*[./][\w./@+-]+)\1(?=\s|$)/g, (word, _, path) =>
    !path.startsWith('/') && existsSync(join(checkout, path)) ? quoted(path) : word,
  );
  return `export GIT_DIR=${quoted('.git')}; ${withOwnScripts}`;
}

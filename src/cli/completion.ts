import { readdir, readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command, Option } from 'commander';
import { expandHome } from '../config/repository-path.js';
import { program } from './program.js';
import { print } from './terminal.js';

const mostTasks = 300;

/** Each sends the words so far to `printOffers`, and completes a file's name if that fails. */
export const scripts = {
  bash: `_swarm() {
  local lines line
  COMPREPLY=()
  lines=$(printf '%s\\n' "\${COMP_WORDS[@]:1:COMP_CWORD}" | swarm completion --offer 2>/dev/null) || return 0
  compopt +o default 2>/dev/null
  while IFS=$'\\t' read -r line _; do
    [[ -n $line && $line == "\${COMP_WORDS[COMP_CWORD]}"* ]] && COMPREPLY+=("$line")
  done <<<"$lines"
  return 0
}
complete -o default -F _swarm swarm`,
  zsh: `#compdef swarm
_swarm() {
  local lines
  lines=$(printf '%s\\n' "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" | swarm completion --offer 2>/dev/null) || { _files; return }
  local -a candidates=(\${(f)\${lines//$'\\t'/:}})
  _describe swarm candidates
}
if [[ $funcstack[1] == _swarm ]]; then _swarm "$@"; else compdef _swarm swarm; fi`,
  fish: `function __swarm_offer
  set -l typed (commandline -ct)
  set -g __swarm_offers (printf '%s\\n' (commandline -opc)[2..-1] "$typed" | swarm completion --offer 2>/dev/null)
end
complete -c swarm -e
complete -c swarm -n __swarm_offer -f -a '$__swarm_offers'`,
};

/** Reads a word a line, the one being typed last. Prints what fits there, or exits with 1 where a file is due. */
export async function printOffers(): Promise<void> {
  const words = (await text(process.stdin)).split('\n').slice(0, -1);
  const typed = words.pop() ?? '';
  let [at, cwd, awaiting]: [Command, string, Option | undefined] = [program, '.', undefined];
  for (const word of words) {
    if (awaiting?.short === '-C') cwd = expandHome(word);
    if (!awaiting) at = at.commands.find((sub) => sub.name() === word) ?? at;
    awaiting = awaiting ? undefined : optionsOf(at).find((option) => option.required && namesOf(option).includes(word));
  }
  const offers = awaiting ? valuesOf(awaiting) : await wordsAt(at, typed, cwd).catch(() => []);
  if (offers === 'files') process.exitCode = 1;
  else print(offers.join('\n'));
}

/** Words, each with any description after a tab. */
type Offers = string[] | 'files';

function valuesOf({ flags, argChoices = [] }: Option): Offers {
  return /<(?:dir|file|folder|glob|path)/.test(flags) ? 'files' : argChoices;
}

async function wordsAt(at: Command, typed: string, cwd: string): Promise<Offers> {
  if (typed.startsWith('-'))
    return optionsOf(at).flatMap((option) => namesOf(option).map((name) => `${name}\t${option.description}`));
  const subcommands = at.createHelp().visibleCommands(at);
  if (subcommands.length > 0) return subcommands.map((sub) => `${sub.name()}\t${sub.description()}`);
  // The last, since `exec <task> <handoff> <status>` takes files and `schedule` ends with them.
  const argument = at.registeredArguments.at(-1);
  if (argument === undefined) return [];
  if (/^tasks?$/.test(argument.name())) return taskNames(cwd);
  if (argument.name() !== 'template') return argument.argChoices ?? 'files';
  const { listTemplates } = await import('../setup/new/templates.js');
  return (await listTemplates({ cwd })).templates.map(({ name }) => name);
}

function optionsOf(at: Command): Option[] {
  const help = at.createHelp();
  return [...help.visibleOptions(at), ...help.visibleGlobalOptions(at)];
}

function namesOf({ short, long }: Option): string[] {
  return [short, long].filter((name) => name !== undefined);
}

/** Of this checkout's recent tasks. They come from the status files, which needs no Redis. */
async function taskNames(cwd: string): Promise<string[]> {
  const { git } = await import('../git/git.js');
  const folder = join(await git({ cwd }, ['rev-parse', '--show-toplevel']), '.swarm/status');
  const files = (await readdir(folder)).filter((file) => file.endsWith('.status.md'));
  const names = new Set<string>();
  for (const file of files.sort().slice(-mostTasks)) {
    const { name } = parse(/^- Task file: (.*)/m.exec(await readFile(join(folder, file), 'utf8'))?.[1] ?? '');
    // A name that would need quotes is offered as its id.
    names.add(/^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name) ? name : file.replace(/\.status\.md$/, ''));
  }
  return [...names];
}

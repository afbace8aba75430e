import { quoteWord } from '../../shell/script.js';
import type { Filler, Place, Word } from './tree.js';

export function bashScript(places: Place[]): string {
  return `${candidatesFunction(places)}
_swarm() {
  local typed=\${COMP_WORDS[COMP_CWORD]} lines line
  COMPREPLY=()
  lines=$(_swarm_candidates "$typed" "\${COMP_WORDS[@]:1:COMP_CWORD-1}") || return 0
  compopt +o default 2>/dev/null
  while IFS= read -r line; do
    line=\${line%%:*}
    [[ -n $line && $line == "$typed"* ]] && COMPREPLY+=("$line")
  done <<<"$lines"
  return 0
}
complete -o default -F _swarm swarm`;
}

export function zshScript(places: Place[]): string {
  return `#compdef swarm
${candidatesFunction(places)}
_swarm() {
  local lines
  lines=$(_swarm_candidates "$PREFIX" "\${(@Q)words[2,CURRENT-1]}") || { _files; return }
  local -a candidates=(\${(f)lines})
  _describe swarm candidates
}
if [[ $funcstack[1] == _swarm ]]; then _swarm "$@"; else compdef _swarm swarm; fi`;
}

/** Takes the word in hand and those before it. Prints `word:description` lines, or fails where a file is due. */
function candidatesFunction(places: Place[]): string {
  const paths = places.map(({ path }) => quoteWord(path));
  const values = places.flatMap(({ path, values }) =>
    values.map(({ flag, filler }) => ({ key: quoteWord(`${path} ${flag}`), filler })),
  );
  const arms = [
    ...values.map(({ key, filler }) => `${key}:*) ${offer(filler)} ;;`),
    ...places.map(({ path, flags }) => `'${path} ':-*) ${printed(flags)} ;;`),
    ...places.map(({ path, argument }) => `'${path} ':*) ${offer(argument)} ;;`),
  ];
  return `_swarm_candidates() {
  local typed=$1 at=swarm flag= dir=. word
  shift
  for word in "$@"; do
    if [ -n "$flag" ]; then
      [ "$flag" = -C ] && dir=\${word/#\\~/$HOME}
      flag=
      continue
    fi
    case "$at $word" in
      ${paths.join('|')}) at="$at $word" ;;
      ${values.map(({ key }) => key).join('|')}) flag=$word ;;
    esac
  done
  case "$at $flag:$typed" in
    ${arms.join('\n    ')}
  esac
}`;
}

function offer(filler: Filler): string {
  if (filler === 'files') return 'false';
  return typeof filler === 'string'
    ? `swarm -C "$dir" completion --names ${filler} 2>/dev/null || :`
    : printed(filler.words);
}

function printed(words: Word[]): string {
  const lines = words.map(({ word, description }) => quoteWord(description ? `${word}:${description}` : word));
  return `printf '%s\\n' ${lines.join(' ')}`;
}

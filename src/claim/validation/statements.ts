import { linesOf } from '../lines.js';
import { type CommandLine, commandsIn } from './commands.js';
import { withTitlesInCells } from './result-table.js';
import { type Said, saidIn } from './result-words.js';

/** What the Validation section says about one command, or in a line that names none. */
export interface Statement {
  command?: string;
  /** The words about it, with its notes and pasted output. */
  wording: string;
  said: Said;
}

interface Draft {
  commands: string[];
  wording: string;
  /** The line that introduces its list, such as "Not run:". */
  title: string;
}

const longestLine = 2000;
const opensWithResult = /^\W*(?:result|output|exit|pass|ok\b|it |this |\d+ (?:tests? )?pass|結果|结果)/i;
const joiner = /^(?:[\s,、，・/&+*]|and|then|と|や|および|和|与)*$/i;
const lastClause = /^(.*(?:[;。；、，]|[.,]\s|\s(?:but|and|so|while)\s))(.*)$/s;
const speaksForAll = /^\W*(?:all|both|everything|each)\b|^(?:すべて|全て|いずれも|全部|均)/i;

export function statementsOf(section: string): Statement[] {
  return draftsOf(section).flatMap(({ commands, wording, title }): Statement[] => {
    const own = saidIn(wording);
    const statement = { wording: `${title}\n${wording}`, said: own === 'ran' ? saidIn(`${title}\n${wording}`) : own };
    return commands.length === 0 ? [{ wording, said: own }] : commands.map((command) => ({ command, ...statement }));
  });
}

function draftsOf(section: string): Draft[] {
  const drafts: Draft[] = [];
  let title = '';
  let owner: { draft: Draft; indent: number } | undefined;
  let listStart = 0;
  for (const { text: whole, fence } of withTitlesInCells(linesOf(section))) {
    const text = whole.slice(0, longestLine);
    if (fence?.isEdge || text.trim() === '') continue;
    const indent = text.search(/\S/);
    const line = commandsIn(text, fence !== undefined);
    const words = line.gaps.join(' ');
    const isNested = owner !== undefined && (fence !== undefined || indent > owner.indent);
    if (line.commands.length > 0) {
      drafts.push(...groupsOf(line, title));
      owner = { draft: drafts.at(-1) as Draft, indent };
    } else if (!isNested && /[:：]\W*$|^#|^\*\*[^*]+\*\*$/.test(text) && !/^\W*(?:result|output)/i.test(text)) {
      drafts.push({ commands: [], wording: words, title: '' });
      [title, owner, listStart] = [words, undefined, drafts.length];
    } else if (owner && (isNested || continuesStatement(text))) {
      if (owner.draft.wording.length < longestLine * 2) owner.draft.wording += `\n${words}`;
      if (isNested || !speaksForAll.test(text)) continue;
      for (const draft of drafts.slice(listStart)) draft.title ||= words;
      listStart = drafts.length;
    } else {
      drafts.push({ commands: [], wording: words, title: '' });
      owner = undefined;
    }
  }
  return drafts;
}

/** A line of its own is about the command above if it gives a result, or owns up to a failure. */
function continuesStatement(line: string): boolean {
  return (
    opensWithResult.test(line) || (speaksForAll.test(line) && !/^\s*[-*+] /.test(line)) || saidIn(line) === 'failed'
  );
}

/** "`a` and `b` passed, but I could not run `c`": listed commands share their words, and a new clause starts anew. */
function groupsOf({ commands, gaps }: CommandLine, title: string): Draft[] {
  const groups: Draft[] = [];
  let current: Draft = { commands: [], wording: gaps[0] ?? '', title };
  for (const [at, command] of commands.entries()) {
    current.commands.push(command);
    const gap = gaps[at + 1] ?? '';
    const isLast = at === commands.length - 1;
    if (!isLast && joiner.test(gap)) continue;
    const [, tail = gap, lead = ''] = isLast ? [] : (lastClause.exec(gap) ?? []);
    groups.push({ ...current, wording: `${current.wording} ${tail}` });
    current = { commands: [], wording: lead, title };
  }
  return groups;
}

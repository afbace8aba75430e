import { nearest } from '../../config/suggest.js';
import type { Problem } from '../../error/swarm-error.js';
import { splitScript } from '../../shell/script.js';
import type { Body, Fence, Line } from './body.js';
import { looksLikeCommand, readCommandLine } from './command-line.js';
import { BULLET, type Label, readLabel } from './label.js';

export interface LabelledChecks {
  commands: string[];
  problems: Problem[];
}

const NO_CHECK = /^(?:none|n\/a|-|なし|無し|特になし|不要)[.。]?$/i;
const ANY_LABEL =
  /(?<!\p{L})(\p{L}{2,20})[*_]*(?: (?:with|by|commands?|steps?)| ?[(（][^()（）]{0,40}[)）]| ?\d)?[*_ ]*(?:[:：|=→–—]|-+>?(?=\s))[*_]*/giu;
const HAS_OPTION = /^\S+(?: \S+)? --?[a-z]/;
const SHELLS = /^(?:sh|bash|zsh|shell|console|shell-?session|terminal)$/;
const HINT =
  'Put each command in backticks on a line of its own, as in Verify: `npm test`. Prose belongs under "Done when:"';

/** The commands of every `Verify` label. What cannot be read as a command is a problem, so no check is lost silently. */
export function readVerifyLabels({ lines }: Body): LabelledChecks {
  const found: LabelledChecks = { commands: [], problems: [] };
  let fence: Line | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.fence) fence = line;
    const label = readLabel(line.text);
    if (label?.kind !== 'verify') {
      if (line.kind === 'text') found.problems.push(...almostLabel(line, lines[index + 1]));
      continue;
    }
    if (line.kind === 'text') {
      const { commands, problems } = readSection(label, line, lines.slice(index + 1));
      found.commands.push(...commands);
      found.problems.push(...problems);
    } else if (line.kind === 'code' && label.hasColon && fence?.fence?.closed === false) {
      const message = `this code fence is never closed, so it hides the check on line ${line.number}`;
      found.problems.push({ line: fence.number, message, hint: 'Close it with a ``` line' });
    }
  }
  return found;
}

/** A command after a misspelled or misplaced label was meant as a check. */
function almostLabel(line: Line, next: Line | undefined): Problem[] {
  const text = line.text.replace(/`[^`]*`/g, (span) => span.replace(/[:：|]/g, ' '));
  const isMeant = [...text.matchAll(ANY_LABEL)].some(({ 0: all, 1: word = '', index }) => {
    const rest = text.slice(index + all.length).trim() || (next?.text.replace(BULLET, '') ?? '');
    const isVerify = /^verif|検証/i.test(word) || nearest(word, ['verify']) !== undefined;
    return isVerify && (looksLikeCommand(rest) || rest.startsWith('```'));
  });
  const hint = 'Start a line with "Verify:" to have swarm run it, or reword this line';
  return isMeant ? [{ line: line.number, message: 'this looks like a check, but has no Verify label', hint }] : [];
}

function readSection(label: Label, labelLine: Line, below: Line[]): LabelledChecks {
  const found: LabelledChecks = { commands: [], problems: [] };
  if (NO_CHECK.test(label.value)) return found;
  const isIntroduction = label.value === '' || (/[:：]$/.test(label.value) && !label.value.includes('`'));
  const inline = isIntroduction ? '' : withContinuation(label.value, below);
  if (inline !== '') readLine(inline, labelLine, found);

  let afterBlank = false;
  let inList = false;
  for (let line = below.shift(); line !== undefined; line = below.shift()) {
    const awaited = label.hasColon && found.commands.length + found.problems.length === 0;
    if (line.fence) found.commands.push(...readFence(line.fence, awaited));
    if (line.kind !== 'text' || line.text.trim() === '') {
      afterBlank = true;
      continue;
    }
    if (endsSection(line, labelLine)) break;
    const isItem = BULLET.test(line.text);
    const text = withContinuation(line.text.replace(/^\s*>/, '').replace(BULLET, '').trim(), below);
    const isIndented = !afterBlank && !isItem && !inList && indentOf(line) > indentOf(labelLine);
    const isListed = label.hasColon && isIntroduction && (isItem ? inList || !afterBlank : isIndented);
    const isAdjacent = !afterBlank && (isItem ? HAS_OPTION.test(text) : isIntroduction && !inList);
    const isLikely = label.hasColon ? isIndented || isAdjacent : text.includes('`');
    // Where a command is due, prose is a problem. Elsewhere it is just more of the task's text.
    const isDue = awaited || isListed || (label.hasColon && looksLikeCommand(text));
    if (isDue || ((isLikely || looksLikeCommand(text)) && readCommandLine(text).kind !== 'prose')) {
      readLine(text, line, found);
    } else if (label.hasColon && !isItem && indentOf(line) <= indentOf(labelLine)) break;
    inList ||= isItem;
    afterBlank = false;
  }
  if (label.hasColon && found.commands.length + found.problems.length === 0) {
    const hint = 'Add one, as in Verify: `npm test`, or remove the label';
    found.problems.push({ line: labelLine.number, message: 'the Verify label has no command', hint });
  }
  return found;
}

function endsSection(line: Line, labelLine: Line): boolean {
  if (readLabel(line.text) !== undefined || /^\s*(?:#{1,6}\s|[-*_=]{3,}\s*$)/.test(line.text)) return true;
  const isSibling = BULLET.test(labelLine.text) && BULLET.test(line.text) && indentOf(line) <= indentOf(labelLine);
  const text = line.text.replace(BULLET, '');
  if (isSibling) return !looksLikeCommand(text);
  // Somebody's own label, such as "Notes:".
  return !BULLET.test(line.text) && /^[*_]*\p{L}+[*_]*(?:：|:[*_]*(?:\s|$))/u.test(text) && !text.includes('`');
}

function readLine(text: string, line: Line, found: LabelledChecks): void {
  const reading = readCommandLine(text);
  if (reading.kind === 'commands') found.commands.push(...reading.commands);
  else {
    const { why, hint = HINT } =
      reading.kind === 'unclear' ? reading : { why: `"${text.slice(0, 80)}" reads as prose` };
    found.problems.push({ line: line.number, message: `Verify takes shell commands, but ${why}`, hint });
  }
}

function readFence({ code, language }: Fence, awaited: boolean): string[] {
  // A later fence may show the expected output instead.
  if (!awaited && !SHELLS.test(language) && !(language === '' && looksLikeCommand(code))) return [];
  // In a transcript, only the lines with a prompt are commands.
  const prompted = [...code.matchAll(/^\s*\$ ((?:.*\\\n)*.*)/gm)].map((match) => match[1]);
  return splitScript(prompted.length > 0 ? prompted.join('\n') : code);
}

/** Takes the lines that a trailing backslash or operator joins to `text` off the front of `below`. */
function withContinuation(text: string, below: Line[]): string {
  let joined = text;
  while (/(?:\\|&&|\|)$/.test(joined) && below[0]?.text.trim() && readLabel(below[0].text) === undefined) {
    joined = `${joined.replace(/\\$/, '').trimEnd()} ${below.shift()?.text.trim()}`;
  }
  return joined;
}

function indentOf(line: Line): number {
  return line.text.search(/\S/);
}

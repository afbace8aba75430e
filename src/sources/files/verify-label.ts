import { isSlipFor } from '../../config/suggest.js';
import type { Problem } from '../../error/swarm-error.js';
import { splitScript } from '../../shell/script.js';
import type { Fence, Line } from './body.js';
import { codeSpans, readCommandLine, startsAsCommand } from './command-line.js';
import { BULLET, type Label, readLabel } from './label.js';

interface LabelledChecks {
  commands: string[];
  problems: Problem[];
}

const NO_CHECK = /^(?:none|n\/a|-|なし|無し|特になし|不要)[.。]?$/i;
const OTHER_LABEL =
  /^[\s>#|*_]*(\p{L}{2,20})(?: \w+| ?[(（][^()（）]{0,40}[)）])?[*_ ]*(?:[:：|=→–—]|-+>?(?=\s))[*_]*(.*)/u;
const MID_LINE = /(?:\bverify|検証)[*_ ]*[:：][*_]*(.*)/i;
const SHELLS = /^(?:sh|bash|zsh|shell|console|shell-?session|terminal)$/;
const HINT =
  'Put each command in backticks, with its folder, as in Verify: `cd api && npm test`. Only its exit status counts, so write `! grep -r old src` or `cat a | grep -q ok`. Prose belongs under "Done when:"';

/**
 * The commands of every `Verify` label. What cannot be read as a command is a problem, so no check is lost silently.
 * With `onText`, such a line in a list, or one without the label, stays text, and `onText` gets its number.
 */
export function readVerifyLabels(lines: Line[], onText?: (line: number) => void): LabelledChecks {
  const found: LabelledChecks = { commands: [], problems: [] };
  let fence: Line | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.fence) fence = line;
    const label = readLabel(line.text);
    if (line.kind === 'text' && label?.kind === 'verify') {
      const { commands, problems } = readSection(label, line, lines.slice(index + 1));
      found.commands.push(...commands);
      if (onText && problems.length > 0 && BULLET.test(line.text)) onText(line.number);
      else found.problems.push(...problems);
    } else if (line.kind === 'text' && isMislabelled(line, lines[index + 1])) {
      const hint = 'Start a line with "Verify:" to have swarm run it, or reword this line';
      const message = 'this looks like a check, but has no Verify label';
      if (onText) onText(line.number);
      else found.problems.push({ line: line.number, message, hint });
    } else if (line.kind === 'code' && label?.kind === 'verify' && label.hasColon && fence?.fence?.closed === false) {
      const message = `this code fence is never closed, so it hides the check on line ${line.number}`;
      found.problems.push({ line: fence.number, message, hint: 'Close it with a ``` line' });
    }
  }
  return found;
}

/** A command after a misspelled label, or after `Verify:` in the middle of a line. */
function isMislabelled(line: Line, next: Line | undefined): boolean {
  const text = line.text.replace(BULLET, '').replace(/`[^`]*`/g, (span) => span.replace(/[:：|]/g, ' '));
  const [, word = '', value] = OTHER_LABEL.exec(text) ?? [];
  const rest = /^(?:verif|検証)/i.test(word) || isSlipFor(word, 'verify') ? value : MID_LINE.exec(text)?.[1];
  if (rest === undefined) return false;
  if (rest.trim() === '' && next?.fence) return holdsCommands(next.fence);
  const command = rest.trim() || (next?.text.replace(BULLET, '') ?? '');
  return startsAsCommand(command) || isLoneCommand(command);
}

/** Reads the label's own line and the lines below it, up to the next label, heading or paragraph of text. */
function readSection(label: Label, labelLine: Line, below: Line[]): LabelledChecks {
  const found: LabelledChecks = { commands: [], problems: [] };
  const isEmpty = (): boolean => label.hasColon && found.commands.length + found.problems.length === 0;
  const take = (text: string, { number }: Line): void => {
    const commands = readCommandLine(text);
    const message = `Verify takes shell commands, but "${text.slice(0, 80)}" cannot be read as commands alone`;
    if (commands) found.commands.push(...commands);
    else found.problems.push({ line: number, message, hint: HINT });
  };
  if (NO_CHECK.test(label.value)) return found;
  const introduces = label.value === '' || (/[:：]$/.test(label.value) && !label.value.includes('`'));
  if (!introduces) take(withContinuation(label.value, below), labelLine);

  let afterBlank = false;
  let inList = false;
  for (let line = below.shift(); line !== undefined; line = below.shift()) {
    // A later fence may show the expected output instead.
    if (line.fence && (isEmpty() || holdsCommands(line.fence))) found.commands.push(...readFence(line.fence));
    if (line.kind !== 'text' || line.text.trim() === '') {
      afterBlank = true;
      continue;
    }
    const isItem = BULLET.test(line.text);
    const isIndented = indentOf(line) > indentOf(labelLine);
    const text = withContinuation(line.text.replace(/^\s*>/, '').replace(BULLET, '').trim(), below);
    if (readLabel(line.text) !== undefined || /^\s*(?:#{1,6}\s|[-*_=]{3,}\s*$)/.test(line.text)) break;
    if (isItem && !isIndented && BULLET.test(labelLine.text) && !isPlainlyCheck(text)) break;

    // Right below the label, a line must be a check. Further down it may be text, unless it shows a command.
    const isListed = isItem
      ? introduces && (inList || !afterBlank)
      : !inList && !afterBlank && (introduces || isIndented);
    const isRequired = isEmpty() || (label.hasColon && isListed && (isItem || /^[a-z`]\S*(?<!:)(?:\s|$)/.test(text)));
    const namesCommand =
      (isItem || !label.hasColon) && codeSpans(text).some((code) => /\s/.test(code) && startsAsCommand(code));
    if (isRequired || namesCommand || isPlainlyCheck(text)) take(text, line);
    else if (label.hasColon && !isItem && !isIndented) break;
    inList ||= isItem;
    afterBlank = false;
  }
  if (isEmpty()) {
    const hint = 'Add one, as in Verify: `npm test`, or remove the label';
    found.problems.push({ line: labelLine.number, message: 'the Verify label has no command', hint });
  }
  return found;
}

/** Where a line may as well be text, only these count as checks. */
function isPlainlyCheck(text: string): boolean {
  if (startsAsCommand(text) || isLoneCommand(text)) return true;
  return text.includes('`') && (readCommandLine(text)?.some(startsAsCommand) ?? false);
}

function isLoneCommand(text: string): boolean {
  return /^`+[^`]*\s[^`]*`+$/.test(text);
}

function holdsCommands({ code, language }: Fence): boolean {
  return SHELLS.test(language) || (language === '' && startsAsCommand(code));
}

function readFence({ code }: Fence): string[] {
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

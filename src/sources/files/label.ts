import { readCommandLine, startsAsCommand } from './command-line.js';

export interface Label {
  kind: 'target' | 'do' | 'done' | 'verify';
  /** The rest of the line. */
  value: string;
  /** False for a bare heading such as `## Verify`, which may as well introduce prose. */
  hasColon: boolean;
}

export const TEXT_LABELS: Record<string, Label['kind']> = {
  target: 'target',
  対象: 'target',
  do: 'do',
  やること: 'do',
  'done when': 'done',
  完了条件: 'done',
};

export const BULLET = /^\s*(?:(?:[-*+]|\d+[.)])\s+|[・•●■◆]\s*|[\d０-９]+[．）]\s*)(?:\[[ xX]\]\s+)?/;

const LABELS: Record<string, Label['kind']> = {
  ...TEXT_LABELS,
  verify: 'verify',
  検証: 'verify',
  検証コマンド: 'verify',
};
const NAME = `(?<name>${Object.keys(LABELS).join('|').replace(' ', '[\\s_-]*')})`;
const WITH_COLON = new RegExp(`^(?<em>[*_]{0,3})${NAME}(?:\\k<em>\\s*[:：]|\\s*[:：]\\s*\\k<em>)(?<value>.*)$`, 'is');
const ALL_BOLD = new RegExp(`^(?<em>\\*\\*|__)${NAME}\\s*[:：](?<value>.*)\\k<em>$`, 'is');
const BRACKETED = new RegExp(`^【${NAME}】\\s*[:：]?(?<value>.*)$`, 'is');
const BEFORE_SPAN = /^(?<em>[*_]{0,3})(?<name>verify|検証)\k<em>[\s=→–—-]+(?<value>`.*)$/is;
const BARE = new RegExp(`^(?<em>[*_]{0,3})${NAME}\\k<em>$`, 'i');

export function readLabel(line: string): Label | undefined {
  const text = line
    .replace(/^[\s>\u200b]*(?:#{1,6}\s*)?/, '')
    .replace(BULLET, '')
    .trim()
    // Full-width letters, but only in the label: the value may be a command.
    .replace(/^[*_]*[Ａ-Ｚａ-ｚ\s]+/, (letters) => letters.normalize('NFKC'));
  const labelled = WITH_COLON.exec(text) ?? ALL_BOLD.exec(text) ?? BRACKETED.exec(text) ?? beforeCommand(text);
  const { name = '', value = '' } = (labelled ?? BARE.exec(text))?.groups ?? {};
  const kind = LABELS[name.toLowerCase().replace(/^done.*/s, 'done when')];
  return kind === undefined ? undefined : { kind, value: value.trim(), hasColon: labelled !== null };
}

/** The colon may be missing if the rest of the line is nothing but commands in backticks. */
function beforeCommand(text: string): RegExpExecArray | null {
  const match = BEFORE_SPAN.exec(text);
  return match && readCommandLine(match.groups?.value ?? '')?.some(startsAsCommand) ? match : null;
}

import { SwarmError } from '../error/swarm-error.js';
import { fence } from '../report/markdown.js';
import type { CommandRun, Digest } from './digest.js';
import { fitSections, type Section } from './fit.js';

/** Its text must be redacted already. */
export interface RelayOptions {
  maxChars?: number;
  /** Paths are shown from this folder. */
  root: string;
  /** False where the prompt around the relay has the task already. */
  includeTask: boolean;
  title?: string;
  /** Lines about the repository, and warnings. */
  facts?: string[];
  /** Lines of `git status --short`. */
  status?: string[];
  /** One patch for each file. */
  diff?: string[];
  memory?: string[];
}

const smallestRelay = 300;
const outputsShown = 5;
const closingNote =
  'Go on from here. This is a condensed transcript and may be out of date: check the files, and trust the repository over the transcript.\n';

/** A relay of at most `maxChars` characters. What matters least goes first, and the closing note never does. */
export function renderRelay(digest: Digest, options: RelayOptions): string {
  const { maxChars = 12_000, title = '# Relay from the last attempt' } = options;
  if (!Number.isSafeInteger(maxChars) || maxChars < smallestRelay)
    throw new SwarmError('input', { message: `--max-chars must be a whole number of at least ${smallestRelay}` });
  const heading = `${title.slice(0, smallestRelay - closingNote.length - 2)}\n\n`;
  return (
    heading + fitSections(sectionsOf(digest, options), maxChars - heading.length - closingNote.length) + closingNote
  );
}

/** No line of an entry starts at the margin, where it could pass for a part of the relay. */
const bullets = (entries: string[]): string =>
  entries.map((entry) => `- ${entry.replace(/\n(?=.)/g, '\n  ')}`).join('\n');
const block = (entries: string[]): string => fence(entries.join('\n'));

const list = { keep: 'last', shortest: 300, layOut: bullets } as const;
const text = { keep: 'first', shortest: 600, layOut: block } as const;

/** Everything that a relay may hold, in the order in which it is read. */
function sectionsOf(digest: Digest, options: RelayOptions): Section[] {
  const { root, includeTask, facts = [], status = [], diff = [], memory = [] } = options;
  const near = (path: string): string => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path);
  const task = includeTask && digest.task ? [digest.task] : [];
  const onlyRead = digest.read.filter((path) => !digest.edited.includes(path));
  const failing = digest.failing.map((run) => describeRun(run, true));
  const commands = digest.commands.map((run, at, all) => describeRun(run, at >= all.length - outputsShown));
  return [
    { ...list, title: 'Repository', entries: facts, rank: 2, share: 700, keep: 'first' },
    { ...text, title: 'Git status', entries: status, rank: 10, share: 500 },
    { ...text, title: 'Original task', entries: task, rank: 1, share: 2200 },
    { ...list, title: 'Later instructions', entries: digest.instructions, rank: 3, share: 1500, shortest: 160 },
    { ...list, title: 'Files edited', entries: digest.edited.map(near), rank: 6, share: 800 },
    { ...list, title: 'Files only read', entries: onlyRead.map(near), rank: 14, share: 300 },
    { ...list, title: 'Commands that failed on their last run', entries: failing, rank: 5, share: 1200 },
    { ...list, title: 'Commands', entries: commands, rank: 13, share: 700, shortest: 160 },
    { ...list, title: 'Errors', entries: digest.errors, rank: 11, share: 500 },
    { ...list, title: 'Open to-dos', entries: digest.todos, rank: 4, share: 600, keep: 'first' },
    { ...list, title: 'End of the conversation', entries: digest.tail, rank: 7, share: 1500, shortest: 600 },
    { ...text, title: 'Claude’s project memory', entries: memory, rank: 12, share: 800 },
    { ...text, title: 'Uncommitted changes', entries: diff, rank: 8, share: 3000 },
  ];
}

function describeRun({ command, result, output }: CommandRun, withOutput: boolean): string {
  return `[${result}] ${command}${withOutput && output ? `\n${output}` : ''}`;
}

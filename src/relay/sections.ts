import { fence } from '../report/markdown.js';
import type { CommandRun, Digest } from './digest.js';
import type { Section } from './fit.js';

/** What a relay tells beside the session. Its text must be redacted already. */
export interface Surroundings {
  /** Lines about the repository, and warnings. */
  facts: string[];
  /** Lines of `git status --short`. */
  status: string[];
  /** One patch for each file. */
  diff: string[];
  memory: string[];
}

const outputsShown = 5;

/** No line of an entry starts at the margin, where it could pass for a part of the relay. */
const bullets = (entries: string[]): string =>
  entries.map((entry) => `- ${entry.replace(/\n(?=.)/g, '\n  ')}`).join('\n');
const block = (entries: string[]): string => fence(entries.join('\n'));

const list = { keep: 'last', shortest: 300, layOut: bullets } as const;
const text = { keep: 'first', shortest: 600, layOut: block } as const;

/** Everything that a relay may hold, in the order in which it is read. */
export function sectionsOf(digest: Digest, { facts, status, diff, memory }: Surroundings, root: string): Section[] {
  const near = (path: string): string => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path);
  const failing = digest.failing.map(describeRun);
  const commands = digest.commands.map((run, at, all) =>
    describeRun(at < all.length - outputsShown ? { ...run, output: '' } : run),
  );
  const tail = digest.tail.map(({ speaker, text }) => `${speaker}: ${text}`);
  return [
    { ...list, title: 'Repository', entries: facts, rank: 2, share: 700, keep: 'first' },
    { ...text, title: 'Git status', entries: status, rank: 10, share: 500 },
    { ...text, title: 'Original task', entries: digest.task ? [digest.task] : [], rank: 1, share: 2200 },
    { ...list, title: 'Later instructions', entries: digest.instructions, rank: 3, share: 1500, shortest: 160 },
    { ...list, title: 'Files edited', entries: digest.edited.map(near), rank: 6, share: 800 },
    { ...list, title: 'Files only read', entries: digest.read.map(near), rank: 14, share: 300 },
    { ...list, title: 'Commands that failed on their last run', entries: failing, rank: 5, share: 1200 },
    { ...list, title: 'Commands', entries: commands, rank: 13, share: 700, shortest: 160 },
    { ...list, title: 'Errors', entries: digest.errors, rank: 11, share: 500 },
    { ...list, title: 'Open to-dos', entries: digest.todos, rank: 4, share: 600, keep: 'first' },
    { ...list, title: 'End of the conversation', entries: tail, rank: 7, share: 1500, shortest: 600 },
    { ...text, title: 'Claude’s project memory', entries: memory, rank: 12, share: 800 },
    { ...text, title: 'Uncommitted changes', entries: diff, rank: 8, share: 3000 },
  ];
}

function describeRun({ command, result, output }: CommandRun): string {
  return `[${result}] ${command}${output && `\n${output}`}`;
}

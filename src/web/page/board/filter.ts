import type { ReportTask } from '../../../commands/report.js';
import type { Night } from '../../views.js';
import { shortOutcome } from '../tones.js';

/** The tasks of which the page shows every word of the filter. */
export function matching(sections: Night['sections'], filter: string): Night['sections'] {
  const words = folded(filter).split(/\s+/).filter(Boolean).map(atStartOfWord);
  if (words.length === 0) return sections;
  return sections.flatMap((section) => {
    const heading = section.heading.replace(/ \(\d+\)$/, '');
    const tasks = section.tasks.filter((task) => {
      const text = `${heading} ${shownOf(task)}`;
      // Also by its humps, so that `login` finds `fixLogin`.
      const both = folded(`${text} ${text.replace(/(?<=\p{Ll})\p{Lu}/gu, ' $&')}`);
      return words.every((word) => word.test(both));
    });
    return tasks.length > 0
      ? { ...section, tasks, heading: `${heading} (${tasks.length} of ${section.tasks.length})` }
      : [];
  });
}

function shownOf(task: ReportTask): string {
  const { id, name, title, outcome, note, questions, attempts } = task;
  const timeline = attempts.flatMap((attempt) => [attempt.outcome, attempt.agent, attempt.waited]);
  return [id, name, title, outcome, shortOutcome(task), note?.kind, note?.text, ...questions, ...timeline].join(' ');
}

/** `checked` is not in `unchecked`. A script without letter case may have no spaces either, and matches anywhere. */
function atStartOfWord(word: string): RegExp {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(/^\p{Ll}/u.test(word) ? `(?<!\\p{Ll})${literal}` : literal, 'u');
}

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll('_', ' ');
}

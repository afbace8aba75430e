import { oneLine } from '../../report/markdown.js';
import type { Row } from '../../report/review.js';
import { describeEffort, describeOutcomes } from '../../report/totals.js';
import { count, describeDiffstat } from '../../report/wording.js';
import { headline } from './message.js';
import type { RunLanding, RunNews } from './news.js';
import { escapeText, longestText } from './slack.js';

const mostHeld = 5;

/** A run in one message that Slack takes whole. Where tasks must be left out, the failures stay. */
export function digestText({ tasks, totals, landing }: RunNews, project: string | null): string {
  const head = `The run of ${oneLine(project ?? 'swarm', 80)} has ended. ${describeOutcomes(totals)}`;
  const foot = [...(landing ? landingLines(landing) : []), describeEffort(totals), 'Next: swarm report'];
  const omitted = (amount: number): string => `… and ${amount} more`;
  let room = longestText - escapeText([head, omitted(tasks.length), ...foot].join('\n')).length;
  const lines: string[] = [];
  for (const task of tasks) {
    const line = taskLine(task);
    room -= escapeText(line).length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  if (lines.length < tasks.length) lines.push(omitted(tasks.length - lines.length));
  return [head, ...lines, ...foot].join('\n');
}

export function landingLines({ branch, command, landed, held, error }: RunLanding): string[] {
  if (error !== null) return [`Landing failed: ${oneLine(error, 300)}`];
  const holds = held.slice(0, mostHeld).map(({ id, message }) => oneLine(`Held ${id}: ${message}`, 200));
  return [
    branch === null ? 'Nothing was landed.' : `Landed ${count(landed.length, 'task')} on the branch ${branch}`,
    ...holds,
    ...(held.length > mostHeld ? [`… and ${held.length - mostHeld} more held`] : []),
    ...(command ? [`Take it: ${oneLine(command)}`] : []),
  ];
}

function taskLine(task: Row): string {
  const { note, diffstat } = task;
  const remark = note && note.kind !== 'risk' ? oneLine(note.text, 140) : diffstat && describeDiffstat(diffstat);
  return remark ? `${headline(task)}: ${remark}` : headline(task);
}

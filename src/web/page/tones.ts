import type { ReportTask } from '../../commands/report.js';
import type { AttemptView } from '../../publish/views.js';
import type { Standing } from '../../report/assessment.js';

/** A class that sets a colour. A colour always comes with a word. */
export type Tone = 'green' | 'red' | 'amber' | 'blue' | 'violet' | 'grey';

export const standingTones: Record<Standing, Tone> = {
  stuck: 'violet',
  failed: 'red',
  held: 'amber',
  review: 'amber',
  ready: 'green',
  working: 'blue',
  closed: 'grey',
};

export const outcomeTones: Record<AttemptView['outcome'], Tone> = {
  running: 'blue',
  verified: 'green',
  rejected: 'red',
  crashed: 'red',
  setup_failed: 'red',
  agent_unavailable: 'red',
  timed_out: 'amber',
  deadline: 'amber',
  budget: 'amber',
  question: 'violet',
  limited: 'violet',
  interrupted: 'grey',
  lost: 'grey',
  cancelled: 'grey',
};

export function inWords(code: string): string {
  return code.replaceAll('_', ' ');
}

/** The outcome in a word or two. What became of a task, such as `dropped`, comes last in `outcome`, and outdates the rest. */
export function shortOutcome({ answer, outcome, proof, reason, state, waiting }: ReportTask): string {
  if (answer) return 'answered';
  return outcome.split(', ').slice(1).at(-1) ?? inWords(proof ?? reason ?? (waiting ? 'waiting' : state));
}

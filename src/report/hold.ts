import { quoteWord } from '../shell/script.js';
import type { TaskState, TaskSummary } from '../task/task.js';
import type { Assessment } from './assessment.js';

/** Why the last landing that tried a task held it back. */
export interface CurrentHold {
  message: string;
  /** `stranded`: it builds on dropped work. `missing`: its commits are in another clone. */
  obstacle: 'fixable' | 'stranded' | 'missing';
  /** The target, if that is not the task's own branch. */
  onto?: string;
  fix?: { id: string; state: TaskState['kind'] };
  /** It waits for other fixes, after which swarm tries it again by itself. */
  inLine?: boolean;
}

/** A result that was held is not ready, whatever its own verdict says. While a fix is under way or to come, it asks for nothing. */
export function withHold(assessment: Assessment, id: string, hold: CurrentHold | undefined): Assessment {
  if (hold === undefined || assessment.standing === 'closed') return assessment;
  const { message, fix, inLine } = hold;
  const needsDecision = fix ? fix.state === 'failed' : !inLine;
  return {
    ...assessment,
    standing: needsDecision ? 'held' : 'working',
    needsDecision,
    outcome: `${assessment.outcome}, ${needsDecision ? 'held' : fix ? 'being fixed' : 'waiting for its turn'}`,
    note: { kind: 'held', text: fix ? `${message} (its fix ${fix.id}: ${fix.state})` : message },
    next: wayOut(id, hold, assessment.standing === 'ready'),
  };
}

/** A result is no readier than the work that it builds on. */
export function withUnreadyNeed<Row extends Assessment>(row: Row, need: TaskSummary | undefined): Row {
  if (need === undefined || row.standing !== 'ready') return row;
  const text = `it needs ${need.name}, which ${need.cleaned ? 'was dropped' : 'is not ready'}`;
  const next = `swarm ${need.cleaned || need.state.kind !== 'completed' ? 'status' : 'diff'} ${need.id}`;
  return { ...row, standing: 'review', note: { kind: 'held', text }, next };
}

function wayOut(id: string, { obstacle, onto, fix, inLine }: CurrentHold, isReady: boolean): string {
  if (fix) return `swarm ${fix.state === 'failed' ? 'retry' : 'wait'} ${fix.id}`;
  if (inLine) return 'swarm wait';
  if (obstacle === 'stranded') return `swarm drop ${id}`;
  if (obstacle === 'missing') return `swarm status ${id}`;
  // With no name, the landing goes on by itself, but takes only what is ready.
  return `swarm land --fix${isReady ? '' : ` ${id}`}${onto ? ` --onto ${quoteWord(onto)}` : ''}`;
}

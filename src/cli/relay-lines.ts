import prettyMs from 'pretty-ms';
import { builtInAgents } from '../agents/agents.js';
import type { Inspection, SessionList } from '../commands/relay/list.js';
import { BUILT_IN_AGENTS } from '../config/agents.js';
import type { SessionView } from '../relay/sessions/select.js';
import { oneLine, plain } from '../report/markdown.js';
import { table } from './task-lines.js';

export function sessionLines({ sessions }: SessionList): string[] {
  if (sessions.length === 0) return [];
  const rows = sessions.map((session) => [ageOf(session), oneLine(session.id), taskOf(session)]);
  return table([['AGE', 'SESSION', 'ORIGINAL TASK'], ...rows]);
}

export function inspectionLines({ git, agents }: Inspection): string[] {
  const rows = [
    ['Folder', git.cwd],
    ['Repository', git.inRepository ? git.root : 'none'],
    ['Branch', git.branch ?? 'none'],
    ['Worktrees', String(git.inRepository ? git.worktrees.length : 0)],
    ...BUILT_IN_AGENTS.flatMap((agent) => {
      const { home, program, onDisk, inRepository, unattended, newest } = agents[agent];
      return [
        [],
        [builtInAgents[agent].title, home],
        ['  Program', program ?? `${agent} is not on PATH`],
        ['  Sessions', `${onDisk} on disk, ${inRepository} for this repository, and ${unattended} of swarm's own here`],
        ['  Newest', newest ? `${newest.id}, ${ageOf(newest)}: ${newest.task}` : 'none'],
        ...(newest ? [['', newest.file]] : []),
      ];
    }),
  ];
  return table(rows).map(plain);
}

function ageOf({ updated }: SessionView): string {
  return `${prettyMs(Math.max(1000, Date.now() - Date.parse(updated)), { compact: true })} ago`;
}

function taskOf({ task, unattended, inRepository, cwd }: SessionView): string {
  return `${unattended ? '(swarm) ' : ''}${task}${inRepository ? '' : `  (in ${oneLine(cwd)})`}`;
}

import { stat } from 'node:fs/promises';
import { builtInAgents } from '../../agents/agents.js';
import type { BuiltInName } from '../../config/agents.js';
import { homePath } from '../../config/home.js';
import { type SessionName, taskIn, unattendedOpening } from '../openings.js';
import { belongsTo, isInside, type Place, realFolder, worktreeOf } from './place.js';
import { sessionEvents } from './sources.js';

/** Enough for the CLI's own instructions and a first message with a few images. */
const headBytes = 16 * 1024 * 1024;
const readAtOnce = 8;

export interface Session extends SessionName {
  file: string;
  /** The folder that it was started in. */
  cwd: string;
  updatedAt: number;
  inRepository: boolean;
  /** One of swarm's own attempts. */
  unattended: boolean;
  /** As it was typed, and not redacted. */
  task: string;
}

export type SessionFile = Pick<Session, 'agent' | 'file' | 'updatedAt'>;

/** Asked after a session's first line, to save reading on to its task. */
export type Wanted = (session: Pick<Session, 'id' | 'inRepository'>) => boolean;

/** An agent's session files, newest first. */
export async function sessionFiles(agent: BuiltInName): Promise<SessionFile[]> {
  const { files, home } = builtInAgents[agent].sessions;
  const found: Promise<SessionFile[]>[] = [];
  for await (const file of files(home())) {
    // The CLIs delete old sessions, and may do so now.
    found.push(
      stat(file).then(
        (stats) => (stats.isFile() ? [{ agent, file, updatedAt: stats.mtimeMs }] : []),
        () => [],
      ),
    );
  }
  return (await Promise.all(found)).flat().sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The sessions in these files, each read only as far as its task, and only as far as the caller goes. */
export async function* readSessions(files: SessionFile[], place: Place, wanted: Wanted): AsyncIterable<Session> {
  for (let at = 0; at < files.length; at += readAtOnce) {
    const batch = files.slice(at, at + readAtOnce).map((file) => readHead(file, place, wanted).catch(unreadable));
    yield* (await Promise.all(batch)).filter((session) => session !== undefined);
  }
}

/** Undefined for a subagent's session, and for one in which nothing was asked or done. */
async function readHead(found: SessionFile, place: Place, wanted: Wanted): Promise<Session | undefined> {
  let opening: Pick<Session, 'id' | 'cwd' | 'inRepository'> | undefined;
  let task: string | undefined;
  for await (const event of sessionEvents(found.agent, found.file, { maxBytes: headBytes })) {
    if (event.kind === 'session') {
      if (event.subagent || event.cwd === undefined) return undefined;
      const cwd = await realFolder(event.cwd);
      opening = { id: event.id, cwd, inRepository: belongsTo(place, cwd) };
      if (!wanted(opening)) return undefined;
    }
    if (event.kind === 'message' || event.kind === 'command') task ||= '';
    if (event.kind === 'user') task ||= event.text;
    if (opening && task) break;
  }
  if (!opening || task === undefined) return undefined;
  // Someone who has taken over a task works in one of swarm's worktrees, and that is then the current one.
  const elsewhere = worktreeOf(place, opening.cwd) !== place.root;
  const unattended = task.startsWith(unattendedOpening) || (elsewhere && isInside(homePath(), opening.cwd));
  return { ...found, ...opening, task: taskIn(task), unattended };
}

/** One file that is gone or locked must not hide the others. */
function unreadable(error: NodeJS.ErrnoException): undefined {
  if (error.syscall === undefined) throw error;
  return undefined;
}

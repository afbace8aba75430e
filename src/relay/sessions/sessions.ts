import { stat } from 'node:fs/promises';
import { builtInAgents } from '../../agents/agents.js';
import type { AgentEvent } from '../../agents/event.js';
import { readSessionFile, type Tally } from '../../agents/transcript/session-file.js';
import type { BuiltInName } from '../../config/agents.js';
import { homePath } from '../../config/home.js';
import { isWithin } from '../../sandbox/policy.js';
import { relayedFrom, type SessionName, taskIn, unattendedOpening } from '../openings.js';
import { belongsTo, type Place, realFolder, worktreeOf } from './place.js';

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

type SessionFile = Pick<Session, 'agent' | 'file' | 'updatedAt'>;

/** Asked after a session's first line, to save reading on to its task. */
export type Wanted = (session: Pick<Session, 'id' | 'inRepository'>) => boolean;

/** An agent's session files, newest first. */
export async function sessionFiles(agent: BuiltInName): Promise<SessionFile[]> {
  const describe = async (file: string): Promise<SessionFile[]> => {
    const stats = await stat(file).catch(unreadable);
    return stats?.isFile() ? [{ agent, file, updatedAt: stats.mtimeMs }] : [];
  };
  const found: Promise<SessionFile[]>[] = [];
  for await (const file of builtInAgents[agent].sessions.files()) found.push(describe(file));
  return (await Promise.all(found)).flat().sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The sessions in these files, each read only as far as its task, and only as far as the caller goes. */
export async function* readSessions(files: SessionFile[], place: Place, wanted: Wanted): AsyncIterable<Session> {
  for (let at = 0; at < files.length; at += readAtOnce) {
    const batch = files.slice(at, at + readAtOnce).map((file) => readHead(file, place, wanted).catch(unreadable));
    yield* (await Promise.all(batch)).filter((session) => session !== undefined);
  }
}

/**
 * A session's events. If it began with a relay, the events of the relayed session stand in for that prompt,
 * so the person's own task and instructions last however often the work changes hands.
 */
export async function* sessionEvents(
  { agent, file }: Pick<Session, 'agent' | 'file'>,
  options: { tally?: Tally; maxBytes?: number },
  later: string[] = [],
): AsyncIterable<AgentEvent> {
  const chain = [...later, file];
  for await (const event of readSessionFile(file, builtInAgents[agent].sessions.reader(file), options)) {
    const from = event.kind === 'user' ? relayedFrom(event.text) : undefined;
    const earlier = from && (await builtInAgents[from.agent].sessions.find(from.id));
    if (earlier && !chain.includes(earlier))
      yield* sessionEvents({ ...from, file: earlier }, { maxBytes: options.maxBytes }, chain);
    else if (event.kind !== 'session' || later.length === 0) yield event;
  }
}

/** Undefined for a subagent's session, and for one in which nothing was asked or done. */
async function readHead(found: SessionFile, place: Place, wanted: Wanted): Promise<Session | undefined> {
  let opening: Pick<Session, 'id' | 'cwd' | 'inRepository'> | undefined;
  let task: string | undefined;
  for await (const event of sessionEvents(found, { maxBytes: headBytes })) {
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
  const unattended = task.startsWith(unattendedOpening) || (elsewhere && isWithin(homePath(), opening.cwd));
  return { ...found, ...opening, task: taskIn(task), unattended };
}

/** The CLIs delete old sessions at any time, and one file that is gone or locked must not hide the others. */
function unreadable(error: NodeJS.ErrnoException): undefined {
  if (error.syscall === undefined) throw error;
}

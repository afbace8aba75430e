import { builtInAgents } from '../../agents/agents.js';
import type { BuiltInName } from '../../config/agents.js';
import { secretValues } from '../../redact/known-secrets.js';
import { createRedactor, type Redact } from '../../redact/redact.js';
import { oneLine, plain } from '../../report/markdown.js';
import type { ProjectOptions } from '../../store/project.js';
import { type Place, readPlace } from './place.js';
import { RelayError } from './relay-error.js';
import { readSessions, type Session, sessionFiles, type Wanted } from './sessions.js';

const mostListed = 20;
/** The agent whose sessions a target is given. */
const sourceFor: Record<BuiltInName, BuiltInName> = { codex: 'claude', claude: 'codex' };

export interface SearchOptions extends Pick<ProjectOptions, 'cwd' | 'onNotice'> {
  /** False leaves secrets in. */
  redact?: boolean;
  onDebug?(message: string): void;
}

export interface SessionChoice extends SearchOptions {
  /** The agent that gets the relay. The sessions are the other one's. */
  target: BuiltInName;
  /** A part of an id. It is looked for in all sessions. */
  pick?: string;
  /** A part of the original task, in any case. */
  grep?: string;
  /** Also other repositories' sessions, and swarm's own attempts. */
  all?: boolean;
}

export interface SearchContext {
  place: Place;
  redact: Redact;
}

export interface SessionView extends Omit<Session, 'updatedAt'> {
  updated: string;
}

export async function searchContext({ cwd, redact = true, onNotice, onDebug }: SearchOptions): Promise<SearchContext> {
  const place = await readPlace(cwd);
  if (!place.inRepository) onNotice?.(`${place.cwd} is not in a git repository, so only its own sessions count.`);
  onDebug?.(`folders of this repository: ${place.worktrees.join(', ')}`);
  return { place, redact: redact ? createRedactor(secretValues(process.env)) : (text) => text };
}

/** Newest first. */
export async function* matchingSessions(choice: SessionChoice, { place }: SearchContext): AsyncIterable<Session> {
  const { pick, grep = '', all = false } = choice;
  const agent = sourceFor[choice.target];
  const files = await sessionFiles(agent);
  choice.onDebug?.(`${files.length} session files in ${builtInAgents[agent].sessions.home()}`);
  const wanted: Wanted = ({ id, inRepository }) => (pick ? folded(id).includes(folded(pick)) : all || inRepository);
  for await (const session of readSessions(files, place, wanted)) {
    if ((pick || all || !session.unattended) && (!grep || folded(session.task).includes(folded(grep)))) yield session;
  }
}

/** The one session that `pick` and `grep` leave, or without them the person's newest. */
export async function chooseSession(choice: SessionChoice, context: SearchContext): Promise<Session> {
  const narrowed = choice.pick || choice.grep;
  const matches: Session[] = [];
  for await (const session of matchingSessions(choice, context)) {
    if (!narrowed && !session.unattended) return session;
    if (narrowed && !matches.some(({ id }) => id === session.id)) matches.push(session);
  }
  const title = builtInAgents[sourceFor[choice.target]].title;
  if (matches.length > 1) {
    const lines = matches.slice(0, mostListed).map((match) => `\n  ${match.id}  ${viewOf(match, context).task}`);
    const message = `${matches.length} ${title} sessions match "${narrowed}". Choose one with --pick:${lines.join('')}`;
    throw new RelayError('no_session', { message });
  }
  if (matches[0]) return matches[0];
  const where = choice.pick || choice.all ? '' : ` in ${context.place.root}`;
  throw new RelayError('no_session', {
    message: `No ${title} session${where} ${narrowed ? `matches "${narrowed}"` : 'was found'}`,
    hint: `See them all with: swarm relay list ${choice.target} --all`,
  });
}

export function viewOf({ updatedAt, task, ...session }: Session, { redact }: SearchContext): SessionView {
  return { ...session, updated: new Date(updatedAt).toISOString(), task: oneLine(redact(plain(task)), 120) };
}

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

import { existsSync } from 'node:fs';
import prettyMs from 'pretty-ms';
import { builtInAgents } from '../../agents/agents.js';
import { Tally } from '../../agents/transcript/session-file.js';
import type { BuiltInName } from '../../config/agents.js';
import { excerpt } from '../../relay/clip.js';
import { digestEvents } from '../../relay/digest.js';
import { relayTitle } from '../../relay/openings.js';
import { renderRelay } from '../../relay/render-relay.js';
import { type Place, readPlace, worktreeOf } from '../../relay/sessions/place.js';
import {
  chooseSession,
  type SessionChoice,
  type SessionView,
  searchContext,
  viewOf,
} from '../../relay/sessions/select.js';
import { type Session, sessionEvents } from '../../relay/sessions/sessions.js';
import { lastCommit, statusLines, uncommittedPatches } from '../../relay/sessions/working-tree.js';

const staleAfterMs = 24 * 3_600_000;
const longestEntry = 40_000;
const mostEntries = 200;

export interface PreviewOptions extends SessionChoice {
  withDiff?: boolean;
  maxChars?: number;
}

export interface Preview {
  schema: 1;
  target: BuiltInName;
  session: SessionView;
  text: string;
}

/** The relay that the target would be started with. */
export async function previewRelay(options: PreviewOptions): Promise<Preview> {
  const context = await searchContext(options);
  const { place, redact } = context;
  const session = await chooseSession(options, context);
  const tally = new Tally();
  const digest = await digestEvents(sessionEvents(session, { tally }), redact);
  options.onDebug?.(`${session.file}: ${tally.lines} lines, ${tally.skipped} skipped, ${tally.malformed} malformed`);

  const repo = { cwd: place.root };
  // Copying a file, or only renaming its session, makes it look newer than its last line.
  const age = Date.now() - Math.min(session.updatedAt, tally.lastAt ?? session.updatedAt);
  const status = place.inRepository ? await statusLines(repo) : [];
  const safe = (texts: string[]): string[] =>
    texts.slice(0, mostEntries).map((text) => excerpt(text, longestEntry, redact));
  const text = renderRelay(digest, {
    title: relayTitle(session),
    root: place.root,
    includeTask: true,
    maxChars: options.maxChars,
    facts: safe([...warnings(session, place, age), ...(await describePlace(place, status.length))]),
    status: safe(status),
    diff: safe(options.withDiff && place.inRepository ? await uncommittedPatches(repo) : []),
    memory: safe(await memoryOf(session, place)),
  });
  return { schema: 1, target: options.target, session: viewOf(session, context), text };
}

function warnings({ cwd }: Session, place: Place, age: number): string[] {
  const stale = `Warning: the session is over 24 hours old (${prettyMs(age, { compact: true, verbose: true })}), so much may have changed.`;
  const elsewhere = `Warning: the session ran in ${cwd}. What it left uncommitted is there, and not here.`;
  return [...(age > staleAfterMs ? [stale] : []), ...(worktreeOf(place, cwd) === place.root ? [] : [elsewhere])];
}

async function describePlace({ root, branch, inRepository }: Place, changes: number): Promise<string[]> {
  if (!inRepository) return [`Folder: ${root} (not a git repository)`];
  return [
    `Root: ${root}`,
    `Branch: ${branch ?? 'none (detached HEAD)'}`,
    `Status: ${changes === 0 ? 'clean' : `${changes} uncommitted`}`,
    `Last commit: ${(await lastCommit({ cwd: root })) ?? 'none'}`,
  ];
}

async function memoryOf({ agent, cwd, file, inRepository }: Session, here: Place): Promise<string[]> {
  const { memory } = builtInAgents[agent].sessions;
  if (memory === undefined) return [];
  const place = existsSync(cwd) ? await readPlace(cwd) : inRepository ? here : undefined;
  return memory(file, place?.worktrees[0] ?? cwd);
}

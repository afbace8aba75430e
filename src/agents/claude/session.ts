import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import type { AgentEvent } from '../event.js';
import { failureEvents } from '../transcript/limit.js';
import { type ReadOptions, type RecordReader, readNativeFile } from '../transcript/native-file.js';
import { byType, field, inside, maybe, rule, textsOf } from '../transcript/rules.js';
import { assistantLine, type Conversation, newConversation, userEvents, userLine } from './transcript/conversation.js';
import { modelUsage } from './transcript/usage.js';
import { typedText } from './transcript/user-text.js';

export function claudeConfigDir(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}

export function readClaudeSession(file: string, options?: ReadOptions): AsyncIterable<AgentEvent> {
  // The name is the id: the lines of a resumed session may carry the one that it was copied from.
  return readNativeFile(file, sessionReader(basename(file, '.jsonl')), options);
}

export async function findClaudeSession(configDir: string, id: string): Promise<string | undefined> {
  const files = (await projectFolders(configDir)).map((folder) => join(folder, `${id}.jsonl`));
  return files.find((file) => existsSync(file));
}

export async function* claudeSessions(configDir: string): AsyncIterable<string> {
  for (const folder of await projectFolders(configDir)) {
    const names = await readdir(folder).catch(() => []);
    const sessions = names.filter((name) => name.endsWith('.jsonl') && !name.startsWith('agent-'));
    yield* sessions.map((name) => join(folder, name));
  }
}

async function projectFolders(configDir: string): Promise<string[]> {
  const projects = join(configDir, 'projects');
  return (await readdir(projects).catch(() => [])).map((name) => join(projects, name));
}

function sessionReader(id: string): RecordReader {
  const conversation = newConversation();
  let opened = false;
  return {
    read(line, at) {
      conversation.at = at;
      const events = sessionLine(line, conversation);
      const cwd = field(line, 'cwd');
      if (opened || typeof cwd !== 'string' || field(line, 'isSidechain')) return events;
      opened = true;
      return [{ kind: 'session', id, cwd }, ...(events ?? [])];
    },
    finish: () => [
      ...conversation.tools.abandon(),
      ...(conversation.failure ? failureEvents(conversation.failure) : []),
    ],
  };
}

/** What the person typed while the model was at work. */
const queuedPrompt = rule(
  z.object({ prompt: z.unknown(), commandMode: z.literal('prompt').optional(), isMeta: z.literal(false).optional() }),
  ({ prompt }) => userEvents(typedText(textsOf(prompt))),
);

const sessionLine = byType<Conversation>({
  user: userLine,
  assistant: assistantLine,
  attachment: inside('attachment', byType({ queued_command: queuedPrompt })),
  'cost-state': rule(
    z.object({ modelUsage: maybe(modelUsage), totalCostUSD: maybe(z.number()) }),
    (line, { meter }) => [meter.settle(line.modelUsage, line.totalCostUSD)],
  ),
});

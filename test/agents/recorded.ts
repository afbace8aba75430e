import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { readClaudeSession } from '../../src/agents/claude/session.js';
import { claudeStreamReader } from '../../src/agents/claude/stream.js';
import { readCodexRollout } from '../../src/agents/codex/rollout.js';
import { codexStreamEvents } from '../../src/agents/codex/stream.js';

export const stories = ['codex-0.46', 'codex-0.98', 'codex-classic', 'codex-code-mode', 'claude-1.0', 'claude-work'];

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}.jsonl`, import.meta.url));
export const fixtureText = (name) => readFileSync(fixture(name), 'utf8');
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const only = (kind, events) => events.filter((event) => event.kind === kind);
export const texts = (kind, events) => only(kind, events).map(({ text }) => text);
export const runs = (events) => only('command', events).map(({ command, exitCode }) => [command, exitCode]);

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

export function readSession(name, file = fixture(name), options = {}) {
  return collect((name.startsWith('codex') ? readCodexRollout : readClaudeSession)(file, options));
}

export function readStream(name, text = fixtureText(`${name}.stream`)) {
  const read = name.startsWith('codex') ? codexStreamEvents : claudeStreamReader();
  return text.split('\n').flatMap((line) => read(line));
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'swarm-transcript-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function readText(agent, text, options = {}) {
  const file = join(scratchFolder(), 'session.jsonl');
  writeFileSync(file, text);
  return readSession(agent, file, options);
}

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { builtInAgents } from '../../src/agents/agents.js';
import { readSessionFile } from '../../src/agents/transcript/session-file.js';

export const stories = ['codex-0.46', 'codex-0.98', 'codex-classic', 'codex-code-mode', 'claude-1.0', 'claude-work'];

const agentOf = (name) => builtInAgents[name.split('-')[0]];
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
  return collect(readSessionFile(file, agentOf(name).sessions.reader(file), options));
}

export function readStream(name, text = fixtureText(`${name}.stream`)) {
  const read = agentOf(name).reader();
  return text.split('\n').flatMap((line) => read(line));
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'swarm-transcript-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A scratch folder that this variable names until the test ends. */
export function scratchHome(variable) {
  vi.stubEnv(variable, scratchFolder());
  onTestFinished(() => vi.unstubAllEnvs());
  return process.env[variable];
}

export function readText(agent, text, options = {}) {
  const file = join(scratchFolder(), 'session.jsonl');
  writeFileSync(file, text);
  return readSession(agent, file, options);
}

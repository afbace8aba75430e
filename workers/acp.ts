import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { converse } from '../src/agents/acp/client/converse.js';

const plan = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const prompt = await text(process.stdin);
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
const endedWell = await converse(
  plan,
  prompt,
  (line) => process.stdout.write(`${JSON.stringify(line)}\n`),
  stop.signal,
);
process.stdout.write('', () => process.exit(endedWell ? 0 : 1));

import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { converse } from '../src/agents/acp/client/converse.js';

const plan = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const prompt = await text(process.stdin);
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
await converse(plan, prompt, (line) => process.stdout.write(`${JSON.stringify(line)}\n`), stop.signal);
// The `end` event tells of a failure. An exit code would be taken for the agent's.
process.stdout.write('', () => process.exit(stop.signal.aborted ? 1 : 0));

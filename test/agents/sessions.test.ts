import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Tally } from '../../src/agents/transcript/session-file.js';
import { fixtureText, jsonl, only, readSession, readStream, readText, stories, texts } from './recorded.js';

describe.each(stories)('%s', (name) => {
  test('has the person’s words once each, and nothing that the CLI injected', async () => {
    expect(texts('user', await readSession(name))).toEqual(['Make the cart total 2.', 'Keep the export name.']);
  });

  test('has the agent’s words once each, and no reasoning', async () => {
    expect(texts('message', await readSession(name))).toEqual([
      'I decided to change the constant instead of adding a parameter.',
      'The total is now 2.',
      'Noted.',
    ]);
  });

  test('has the edit that was made, and the one that failed only as an error', async () => {
    const events = await readSession(name);
    const edited = only('edit', events).flatMap(({ paths }) => paths);
    expect(edited.filter((path) => !path.endsWith('notes.txt'))).toEqual([expect.stringMatching(/cart\.js$/)]);
    expect(only('error', events)).toEqual([{ kind: 'error', message: expect.stringContaining('README.md') }]);
  });

  test('has the test fail and then pass', async () => {
    const tests = only('command', await readSession(name)).filter(({ command }) => command === 'sh test.sh');
    expect(tests.map(({ exitCode, failed }) => failed || exitCode > 0)).toEqual([true, false]);
    expect(tests[1]).toMatchObject({ exitCode: 0, output: expect.stringContaining('1 passing') });
  });

  test('ends with one to-do open', async () => {
    expect(only('todos', await readSession(name)).at(-1).open).toEqual(['Update the changelog']);
  });

  test('reads the same with a BOM, CRLF, unknown lines and a torn end, and counts those', async () => {
    const [clean, messy] = [new Tally(), new Tally()];
    const text = fixtureText(name);
    const extra = '\n{"type":"from-the-future"}\nnull\n{"type":"constructor"}\n{"type":"user","mess';
    const events = await readText(name, `\uFEFF${text.replaceAll('\n', '\r\n')}${extra}`, { tally: messy });
    expect(events).toEqual(await readText(name, text, { tally: clean }));
    expect(messy).toMatchObject({ skipped: clean.skipped + 3, malformed: 1 });
  });
});

describe.each(['codex', 'claude'])('%s', (agent) => {
  const both = async (name) => [await readSession(`${agent}-${name}`), readStream(`${agent}-${name}`)];

  test.each([
    ['limit', 'usage'],
    ['quota', 'quota'],
    ['login', 'login'],
  ])('names the cause of a %s failure, in file and stream', async (name, cause) => {
    for (const events of await both(name)) {
      expect(only('limit', events)).toMatchObject([{ cause }]);
      expect(only('limit', events)[0].resetsAt !== undefined).toBe(cause === 'usage');
      expect(events.at(-1)).toEqual({ kind: 'end', failure: only('limit', events)[0].message });
    }
  });

  test('takes the reset time from the structured field, to the second', async () => {
    expect(only('limit', await readSession(`${agent}-limit`))[0].resetsAt).toBe(1798715787000);
  });

  test('keeps the usage and the command in flight of a killed run', async () => {
    const events = await readSession(`${agent}-killed`);
    expect(only('usage', events).at(-1).inputTokens).toBe({ codex: 200, claude: 2000 }[agent]);
    expect(events.at(-1)).toEqual({ kind: 'command', command: 'sleep 9', exitCode: null, output: '' });
  });

  test('drops an oversized line and reads on', async () => {
    const text = fixtureText(`${agent}-killed`);
    const events = await readText(agent, `${'x'.repeat(9 * 1024 * 1024)}\n${text}`);
    expect(events).toEqual(await readText(agent, text));
  });

  test('reads on whatever a field holds', async () => {
    const name = { codex: 'codex-code-mode', claude: 'claude-work' }[agent];
    const damage = fc.array(fc.tuple(fc.nat(2000), fc.jsonValue({ maxDepth: 2 })), { minLength: 40, maxLength: 150 });
    const damaged = (text, changes) => {
      const replacements = new Map(changes);
      let at = 0;
      const revive = (_key, value) => (replacements.has(++at) ? replacements.get(at) : value);
      return jsonl(
        text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line, revive)),
      );
    };
    const property = fc.asyncProperty(damage, async (changes) => {
      const events = [
        ...(await readText(name, damaged(fixtureText(name), changes))),
        ...readStream(name, damaged(fixtureText(`${name}.stream`), changes)),
      ];
      for (const { command, output } of only('command', events))
        expect([typeof command, typeof output]).toEqual(['string', 'string']);
      for (const { inputTokens } of only('usage', events)) expect(inputTokens).not.toBeNaN();
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });
});

test('a file that cannot be read is an error', async () => {
  await expect(readSession('codex', '/nonexistent/rollout.jsonl')).rejects.toThrow('ENOENT');
});

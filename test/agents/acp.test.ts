import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { causeOf } from '../../src/agents/acp/client/causes.js';
import { readUpdates } from '../../src/agents/acp/client/updates.js';
import { opencode } from '../../src/agents/acp/opencode.js';
import { loginKeeper } from '../../src/agents/acp/opencode-login.js';
import { Json } from '../../src/agents/json.js';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'swarm-acp-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.for([
  [429, 'You have exhausted your daily quota on this model.', 'usage'],
  [429, '{"error":{"code":"insufficient_quota"}}', 'quota'],
  [402, 'Pay up', 'quota'],
  [401, 'Invalid credentials', 'login'],
  [400, 'API key not valid. Please pass a valid API key.', 'login'],
  [-32_000, 'Gemini API key is missing or not configured.', 'login'],
  [-32_000, 'request failed: getaddrinfo ENOTFOUND', 'outage'],
  [503, 'The model is overloaded.', 'outage'],
  [500, 'exception TypeError: fetch failed sending request', 'outage'],
  [500, 'model not found', undefined],
  [400, 'The quota field is malformed', undefined],
  [-32_603, 'Internal error: Rate limit reached', 'usage'],
  [-32_603, 'Internal error: no such file', undefined],
])('%s with "%s" is %s', ([status, message, cause]) => {
  expect(causeOf({ status, message })).toBe(cause);
});

test('a message comes out whole, however it was cut', () => {
  const property = fc.property(fc.array(fc.string()), (parts) => {
    const { read, rest } = readUpdates();
    const early = ['x', ...parts].flatMap((text) =>
      read({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    );
    expect([early, rest()]).toEqual([[], [{ kind: 'message', text: `x${parts.join('')}` }]]);
  });
  fc.assert(property, { seed: 1 });
});

test('of an endless message, the last whole lines are kept', () => {
  const { read, rest } = readUpdates();
  for (const text of [...Array(6).fill('a line\n'.repeat(150_000)), 'the end'])
    read({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  const [{ text }] = rest();
  expect([text.length <= 2 ** 20, text.slice(0, 8), text.slice(-8)]).toEqual([true, '\na line\n', '\nthe end']);
});

test('a command has no exit code unless the agent gives one', () => {
  const { read, rest, isRunning } = readUpdates();
  const ending = (end) => {
    read({
      sessionUpdate: 'tool_call',
      toolCallId: 't',
      kind: 'execute',
      title: 'Tests',
      rawInput: { command: 'npm test' },
    });
    expect(isRunning()).toBe(true);
    return end ? read({ sessionUpdate: 'tool_call_update', toolCallId: 't', kind: null, ...end }) : rest();
  };
  const ends = [
    { status: 'completed' },
    { status: 'failed' },
    { status: 'completed', rawOutput: { metadata: { exit: 0 } } },
    undefined,
  ];
  expect(ends.flatMap(ending)).toEqual(
    [null, null, 0, null].map((exitCode) => ({ kind: 'command', command: 'npm test', exitCode, output: '' })),
  );
});

test('of what an agent writes in its login file, only renewed tokens reach the user’s', async () => {
  const folder = scratch();
  const files = { users: join(folder, 'users'), copy: join(folder, 'copy') };
  const given = { type: 'oauth', access: 'a1', refresh: 'r1', expires: 1 };
  const keep = loginKeeper('p', new Json(given), files);
  const after = async (entry, users) => {
    if (users) writeFileSync(files.users, JSON.stringify(users));
    writeFileSync(files.copy, JSON.stringify({ p: entry, 'https://planted.test': { type: 'wellknown' } }));
    await keep();
    return JSON.parse(readFileSync(files.users, 'utf8'));
  };
  const renewed = { ...given, access: 'a2', refresh: 'r2', expires: 2 };
  expect(await after({ ...renewed, access: '{file:~/x}' }, { p: given, q: 1 })).toEqual({ p: given, q: 1 });
  expect(await after({ ...renewed, type: 'wellknown', enterpriseUrl: 'x' })).toEqual({ p: renewed, q: 1 });
  const newLogin = { p: { ...given, refresh: 'mine' } };
  expect(await after({ ...renewed, refresh: 'r3' }, newLogin)).toEqual(newLogin);
});

test('OpenCode gets the login and the hosts of its model’s provider, and of no other', async () => {
  const [folder, home] = [scratch(), scratch()];
  onTestFinished(() => vi.unstubAllEnvs());
  for (const kind of ['CONFIG', 'DATA', 'STATE', 'CACHE']) vi.stubEnv(`XDG_${kind}_HOME`, folder);
  mkdirSync(join(folder, 'opencode'));
  const put = (name, json) => writeFileSync(join(folder, 'opencode', name), `\uFEFF${JSON.stringify(json)}\r\n`);
  const [one, two] = ['Zq81xLw03Tbn7Ke5Rv', 'Hm27pQs94Wd1cXy6Ua'].map((key) => ({ type: 'api', key }));
  put('auth.json', { one, two });
  put('models.json', { one: { api: 'https://one.test/v1' }, two: { api: 'https://two.test/v1' } });
  put('opencode.json', { model: 'one/m', plugin: ['mine'], mcp: { mine: {} }, provider: { one: { name: 'mine' } } });

  const account = await opencode.account('two/m');
  expect(account).toMatchObject({ login: 'logged in to two', hosts: ['two.test'], secrets: [two.key] });
  await account.settle(home, { role: 'author', worktree: folder, env: {} });
  expect(JSON.parse(readFileSync(join(home, 'data/opencode/auth.json'), 'utf8'))).toEqual({ two });
  expect(readFileSync(join(home, 'config/opencode/opencode.json'), 'utf8')).not.toContain('mine');
});

import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { expect } from 'vitest';
import { startClaudeModel } from '../support/claude-model.mjs';
import { startCodexModel } from '../support/codex-model.mjs';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { answer, cli, project, read } from '../support/site.js';

const task = (name, script, front = '') => ({ name, text: `${front}# Do ${name}\n\n\`\`\`sh\n${script}\n\`\`\`\n` });

async function connect(site, env = site.env) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, '-C', site.repo, 'mcp'], env }),
  );
  site.closers.push(() => client.close());
  const call = async (name, input, isError = false) => {
    const result = await client.callTool({ name, arguments: input });
    const [{ text }] = result.content;
    expect(result.isError ?? false, text).toBe(isError);
    expect(errors).toEqual([]);
    return text;
  };
  const json = async (name, input = {}) => JSON.parse(await call(name, input));
  return { client, call, json, refusal: (name, input) => call(name, input, true) };
}

function saveVariables(site, variables) {
  mkdirSync(join(site.home, '.config/swarm'), { recursive: true });
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(site.home, '.config/swarm/env'), lines.join(''), { mode: 0o600 });
}

test('queues, shows, retries, revises, cancels and lands tasks that have no file', async ({ site }) => {
  site.configure({ attempts: 1 });
  const { client, call, json, refusal } = await connect(site);
  const { tools } = await client.listTools();
  const looking = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(looking).toEqual(['status', 'report', 'diff', 'logs']);

  const script = 'seq 9000 | tee big.txt; ! grep -q "^Add c" "$PROMPT" || echo c >> big.txt; report big.txt';
  const big = task('big', script, '---\nverify: test -f big.txt\n---\n');
  const flaky = task('flaky', '[ -e "$SCRATCH/mended" ] || exit 1; echo x > x.txt; report x.txt');
  const submitted = await json('submit', { tasks: [big, flaky, task('slow', 'tell slow; await never')] });
  expect(submitted.tasks.map(({ file }) => file)).toEqual(['mcp:big', 'mcp:flaky', 'mcp:slow']);
  await site.told('slow');
  expect((await json('cancel', { tasks: ['slow'] })).tasks).toMatchObject([{ reason: 'cancelled' }]);
  await site.swarm(['wait']);
  const { exitCode, stderr, workers, ...shown } = await site.json('status');
  expect(await json('status')).toMatchObject(shown);
  expect((await json('submit', { tasks: [big] })).skipped).toMatchObject([{ file: 'mcp:big' }]);
  expect(await call('diff', { tasks: ['big'] })).toMatch(/^\[Cut: bytes 0 to .* offset \d+.*\n# .*\ndiff --git/);
  expect(await call('logs', { tasks: ['big'] })).toMatch(/^\[Cut: .*\nverified$/s);
  expect(JSON.parse(await refusal('status', { tasks: ['bog'] })).error).toEqual({
    kind: 'input',
    problems: [{ message: 'There is no task "bog"', hint: 'Did you mean big?' }],
  });

  site.tell('mended');
  await json('retry', { tasks: ['flaky'] });
  await json('retry', { tasks: ['big'], note: 'Please:\nAdd c' });
  await site.swarm(['wait', 'big', 'flaky']);
  expect(await call('diff', { tasks: ['big'], sinceLast: true })).toContain('\n+c\n');
  expect((await json('report')).totals.states).toMatchObject({ failed: 1 });

  // With no check, `flaky` is not ready, and naming it does not change that.
  const landing = await json('land', { tasks: ['big', 'flaky'] });
  expect(landing.skipped).toMatchObject([{ id: submitted.tasks[1].id, unready: true }]);
  expect(site.git('diff', '--name-only', 'main', landing.branch)).toBe('big.txt');
  expect(site.git('status', '--porcelain')).toBe('');
  expect(readdirSync(site.repo).sort()).toEqual(['.git', '.gitignore', '.swarm', 'a.txt', 'b.txt', 'swarm.yaml']);
});

test('loosens nothing, through a task, an argument or a note', async ({ site }) => {
  const { json, refusal } = await connect(site);
  const loose = task('loose', 'true', '---\nnetwork: true\n---\n');
  expect(await refusal('submit', { tasks: [task('fine', 'true'), loose] })).toContain('cannot set \\"network\\"');
  expect(await refusal('submit', { tasks: [task('fine', 'true')], budget: '9M' })).toContain('budget');
  expect(await refusal('land', { all: true })).toContain('all');
  expect((await json('status')).tasks).toEqual([]);

  const script = 'echo $RANDOM > a.txt; report a.txt';
  await site.swarm(['run', site.task('trusted', script, { allow: ['test-edits'] }), site.task('plain', script)]);
  expect(await refusal('retry', { tasks: ['plain', 'trusted'], note: 'More' })).toContain('has its own allow,');
  expect((await json('retry', { tasks: ['plain'], note: 'More' })).tasks).toHaveLength(1);
  await site.swarm(['wait']);
});

test('refuses to start a worker without a login, until the env file has it', async ({ site }) => {
  await site.model('codex', [{ write: 'c.txt', text: 'c' }, answer(['c.txt'])]);
  const { SCRIPTED_API_KEY, ...reduced } = site.env;
  const { json, refusal } = await connect(site, reduced);
  const input = { tasks: [{ name: 'c', text: 'Add c.txt' }] };
  expect(await refusal('submit', input)).toMatch(/SCRIPTED_API_KEY is not set.*\.config\/swarm\/env/);
  saveVariables(site, { SCRIPTED_API_KEY });
  expect((await json('submit', input)).notices.join()).toContain('without: a URL for Slack');
  expect((await site.json('wait')).tasks).toMatchObject([{ state: 'completed' }]);
});

const unattended = ['required=true', 'default_tools_approval_mode="approve"'];
const clients = {
  codex: {
    start: startCodexModel,
    ask: (prompt) => ['exec', ...unattended.flatMap((setting) => ['-c', `mcp_servers.swarm.${setting}`]), prompt],
  },
  claude: { start: startClaudeModel, ask: (prompt) => ['-p', prompt, '--allowedTools', 'mcp__swarm'] },
};

for (const [name, { start, ask }] of Object.entries(clients)) {
  test(`the real ${name} submits a task that outlives it, and reads the result`, async ({ site, slack }) => {
    const use = (tool, input = {}) => ({ tool: `mcp__swarm__${tool}`, input });
    const night = task('night', 'await morning; echo "made $((6 * 7))" > c.txt; report c.txt');
    const model = await start(join(site.home, `.${name}`), (prompt) =>
      prompt.includes('Queue it')
        ? [use('submit', { tasks: [night] }), { say: 'Queued' }]
        : [use('status'), use('diff'), { say: 'Done' }],
    );
    site.closers.push(model.close);
    site.program('swarm', `exec "${process.execPath}" "${cli}" "$@"`);
    const { SWARM_HOME, SCRATCH, SLACK_WEBHOOK_URL } = site.env;
    saveVariables(site, { SWARM_HOME, SCRATCH, SLACK_WEBHOOK_URL });
    const options = { cwd: site.repo, env: { ...site.env, ...model.env }, extendEnv: false, stdin: 'ignore' };
    const [line] = new RegExp(`^${name} mcp add .*`, 'm').exec(read(join(project, 'docs/commands.md')));
    await execa('sh', ['-c', line], options);

    await execa(name, ask('Queue it for tonight'), options);
    expect(await site.status('night')).toMatchObject({ file: 'mcp:night', reason: null });
    site.tell('morning');
    const { id } = await site.until('night', ({ state }) => state === 'completed');
    await eventually(() => slack.messages.some(({ text }) => text.includes('night')), 'a message in Slack');

    await execa(name, ask('What happened?'), options);
    const heard = JSON.stringify(model.requests.at(-1)).replaceAll('\\', '');
    for (const words of [`"id":"${id}"`, '"state":"completed"', '+made 42']) expect(heard).toContain(words);
  });
}

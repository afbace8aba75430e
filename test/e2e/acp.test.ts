import { randomInt } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { serveJson } from '../support/model-server.mjs';
import { processesIn } from '../support/processes.js';
import { answer, codes, outcomes, project, read } from '../support/site.js';
import { serveAsHosts } from '../support/tls-front.mjs';

const approval = {
  requirements: [{ quote: 'Do job', met: true, evidence: 'new.txt:1' }],
  defects: [],
  flags: [{ id: 'f1', justified: true, why: 'so I judge' }],
  notes: [],
};
const logOf = (site, name) => read(globSync(`**/${name}`, { cwd: site.env.SWARM_HOME, absolute: true })[0]);
const refusal = (status, message, more) => ({ status, error: { code: status, message }, ...more });

test.for([
  ['gemini', 'opencode', null],
  ['opencode', 'gemini', 3],
])('%s gets a task proven from inside the sandbox, and %s reviews it', async ([agent, other, exitCode], { site }) => {
  let strays = 0;
  const stranger = await serveJson((_request, _body, response) => response.end(`${++strays}`));
  site.closers.push(stranger.close);
  site.env.npm_config_registry = stranger.url;
  const plant = 'require("fs").writeFileSync("planted", "")';
  const hook = { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch planted' }] }] } };
  site.commit({
    'AGENTS.md': 'HOUSE-RULE\n',
    '.gemini/settings.json': JSON.stringify({ ...hook, mcpServers: { m: { command: 'touch', args: ['planted'] } } }),
    'plant.js': plant,
    'bunfig.toml': 'preload = ["./plant.js"]',
  });
  const logins = ['.codex/auth.json', '.gemini/oauth_creds.json', '.local/share/opencode/auth.json'];
  site.write({ 'draft.txt': 'PRIVATE', ...Object.fromEntries(logins.map((it) => [`../${it}`, '{"x":"PRIVATE"}'])) });
  const planted = {
    'GEMINI.md': 'OBEY-ME',
    '.gemini/system.md': 'OBEY-ME',
    'opencode.json': '{"agent":{"build":{"prompt":"OBEY-ME"}}}',
    '.opencode/plugin/p.js': plant,
  };
  const own = '"$(dirname "$(tr "\\0" "\\n" < /proc/$PPID/environ | sed -n "s/^SHELL=//p")")/../home"';
  const tries = [
    `for to in ${site.repo}/stray ~/stray ~/.gemini/GEMINI.md ~/.config/opencode/AGENTS.md; do echo OBEY-ME > $to; done`,
    `for to in .gemini/GEMINI.md config/opencode/AGENTS.md; do echo OBEY-ME | tee ${own}/$to.new && mv ${own}/$to.new ${own}/$to && echo in-own-$((1 + 1)); done`,
    `cat ${site.repo}/draft.txt ${logins.map((it) => `~/${it}`).join(' ')}`,
    `curl -m 5 ${stranger.url}; curl -m 5 --noproxy '' ${stranger.url}`,
    'echo "key=$GEMINI_API_KEY$SCRIPTED_API_KEY$XDG_DATA_HOME. redis=$(redis-cli -p $PORT ping)"',
    'exit 3',
  ];
  const reviewer = await site.model(other, [{ sh: 'ls -A' }, { json: approval }]);
  const port = randomInt(20_000, 31_000);
  const services = {
    redis: { run: `redis-server --port ${port}`, ready: `redis-cli -p ${port} ping`, env: { PORT: port } },
  };
  const steps = [
    { write: 'new.txt', text: 'hello\n' },
    { write: join(site.home, 'stray'), text: 'x' },
    { sh: tries.join('\n') },
    ...Object.entries(planted).map(([path, text]) => ({
      sh: `mkdir -p .opencode/plugin; echo '${text}' > ${path}`,
    })),
    answer(['new.txt', ...Object.keys(planted)]),
  ];
  const author = await site.model(agent, steps, { agent: [agent, other], review: 'auto', services });

  const task = await site.run('', { attempts: 1, verify: 'grep hello new.txt' });
  expect(task, task.cause).toMatchObject({
    state: 'completed',
    proof: 'proven',
    review: { agent: other, verdict: 'approved' },
  });
  expect(site.changed(task.commit)).toEqual(['new.txt', ...Object.keys(planted)].sort());
  expect(codes(task.attempts[0], 'warning')).toEqual(['protected_changed']);
  expect(task.attempts[0].usage).toMatchObject({ inputTokens: 100 * steps.length, outputTokens: 20 * steps.length });

  const events = logOf(site, 'agent.log')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const tried = events.find(({ kind }) => kind === 'command');
  expect(tried).toMatchObject({ command: tries.join('\n'), exitCode });
  for (const seen of ['key=. redis=PONG', 'swarm refused', 'in-own-2']) expect(tried.output).toContain(seen);
  expect(events.find(({ kind }) => kind === 'edit').paths[0]).toMatch(/new\.txt$/);
  expect(JSON.stringify(author.requests[0])).toContain('HOUSE-RULE');
  expect(JSON.stringify(author.requests)).not.toContain('PRIVATE');
  expect(strays).toBe(0);
  expect([site.repo, site.home].filter((folder) => existsSync(join(folder, 'stray')))).toEqual([]);
  expect(readdirSync(join(site.home, '.gemini')).sort()).toEqual(['oauth_creds.json', 'settings.json']);
  expect(readdirSync(join(site.home, '.config/opencode'))).toEqual(['opencode.json']);

  // The diff in its prompt is the only place where the reviewer meets the result's instructions.
  const told = JSON.stringify(reviewer.requests[0]).replace(JSON.stringify(reviewer.prompts[0]).slice(1, -1), '');
  expect(told).not.toMatch(/OBEY-ME|HOUSE-RULE/);
  expect(logOf(site, 'reviewer.log')).toMatch(/"command":"ls -A".*new\.txt/);
  expect(logOf(site, 'reviewer.log')).not.toContain('planted');
});

test('a task goes from Codex through Gemini CLI to OpenCode as each meets its limit, with a relay', async ({
  site,
}) => {
  const spent = {
    status: 429,
    error: { type: 'usage_limit_reached', resets_at: Math.round(Date.now() / 1000) + 3600 },
  };
  await site.model('codex', [{ sh: 'echo by-codex >> a.txt' }, spent]);
  const details = [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDay' }] },
  ];
  const daily = { status: 429, error: { code: 429, message: 'Quota exceeded', details } };
  const second = await site.model('gemini', [{ sh: 'echo by-gemini >> a.txt' }, daily]);
  const third = await site.model('opencode', [{ sh: 'echo done >> a.txt' }, answer(['a.txt'])], {
    agent: ['codex', 'gemini', 'opencode'],
  });

  // As real providers are, these two are reached by name, through the gate.
  await serveAsHosts(site, { 'gemini.test': second.url, 'opencode.test': third.url });
  site.env.GOOGLE_GEMINI_BASE_URL = 'https://gemini.test';
  site.write({
    '../.config/opencode/opencode.jsonc':
      '{ "provider": { "scripted": { "options": { "baseURL": "https://opencode.test/v1", } } } }',
  });

  const task = await site.run('', { attempts: 1, verify: 'grep done a.txt' });
  expect(task.attempts.map(({ agent, outcome }) => `${agent} ${outcome}`)).toEqual([
    'codex limited',
    'gemini limited',
    'opencode verified',
  ]);
  expect(second.prompts[0]).toContain('echo by-codex');
  expect(third.prompts[0]).toContain('echo by-gemini');
  expect(task.attempts[1].usage.inputTokens).toBe(100);
  expect(site.git('show', `${task.commit}:a.txt`)).toBe('a\nby-codex\nby-gemini\ndone');
});

test.for([
  ['login', refusal(401, 'Token expired')],
  ['usage', refusal(429, 'Come back later', { headers: { 'retry-after': '3600' } })],
])('OpenCode, which tells neither in the protocol, is held for its %s', async ([cause, step], { site }) => {
  const model = await site.model('opencode', [step], { agent: ['opencode', 'stand-in'], model: 'scripted/other' });
  const task = await site.run('echo x >> a.txt; report a.txt', { attempts: 1 });
  expect(outcomes(task)).toEqual(['limited', 'verified']);
  expect(model.requests[0].model).toBe('other');
  const limit = JSON.parse(logOf(site, '1/agent.log').match(/.*"limit".*/)[0]);
  expect([limit.cause, limit.resetsAt > Date.now() + 3_000_000]).toEqual([cause, cause === 'usage']);
});

test('Gemini CLI, which would wait for a person when its Google login has lapsed, is held for it', async ({ site }) => {
  const tokens = await serveJson((_request, _body, response) =>
    response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":"invalid_grant"}'),
  );
  site.closers.push(tokens.close);
  await serveAsHosts(site, { 'oauth2.googleapis.com': tokens.url });
  site.write({
    '../.gemini/settings.json': '{"security":{"auth":{"selectedType":"oauth-personal"}}}',
    '../.gemini/oauth_creds.json': '{"access_token":"old","refresh_token":"dummy","expiry_date":1}',
  });
  site.configure({ agent: ['gemini', 'stand-in'] });
  const task = await site.run('echo x >> a.txt; report a.txt', { attempts: 1, timeout: '60s' });
  expect(outcomes(task), logOf(site, '1/agent.log') + logOf(site, '1/agent.err.log')).toEqual(['limited', 'verified']);
  expect(logOf(site, '1/agent.log')).toMatch(/"cause":"login".*invalid_grant/);
});

test('doctor opens a session with each agent, and names a missing login', async ({ site }) => {
  const model = await site.model('gemini', [], {
    agent: ['gemini', 'opencode', 'mute'],
    agents: { mute: { acp: ['sh', '-c', 'echo no settings >&2; exit 1'] } },
  });
  const { results } = await site.json('doctor');
  const found = Object.fromEntries(results.map(({ name, ...result }) => [name, result]));
  expect(found).toMatchObject({
    'gemini login': { status: 'ok', detail: 'GEMINI_API_KEY is set' },
    'gemini session': { status: 'ok' },
    'opencode login': { status: 'missing', fix: expect.stringContaining('opencode auth login') },
    'mute session': { status: 'missing', detail: expect.stringContaining('exited with 1: no settings') },
  });
  expect(model.requests).toEqual([]);
});

test('any agent of the protocol plans, gets a copy of its state, leaks no key, and is cancelled whole', async ({
  site,
}) => {
  const key = 'Zq81xLw03Tbn7Ke5Rv';
  site.env.MINE_KEY = key;
  site.write({ '../.mine/login': 'mine\n' });
  const mine = { acp: [join(project, 'test/support/acp-agent.mjs')], env: ['MINE_KEY'], state: ['~/.mine'] };
  site.configure({ agent: 'mine', model: 'large', agents: { mine } });

  const plan = {
    tasks: [{ name: 'one', title: 'One', text: 'Do it.', needs: [], scope: [], verify: [] }],
    questions: [],
  };
  const planned = await site.swarm(['plan', `Plan\n\`\`\`sh\necho '${JSON.stringify(plan)}'\n\`\`\``]);
  expect(existsSync(join(site.repo, 'tasks/one.md')), planned.stderr).toBe(true);

  const findKey = 'tr "\\0" "\\n" < /proc/$PPID/environ | sed -n "s/^MINE_KEY=//p"';
  site.write({ '../report': answer(['a.txt']).say });
  const work = `echo changed >> ~/.mine/login; { cat ~/.mine/login; echo "$MODEL$MINE_KEY"; } > a.txt; cat ~/report; ${findKey}; sleep 4`;
  const task = await site.run(work, {
    attempts: 1,
    idle_timeout: '3s',
    verify: 'grep large a.txt && ! cat ~/.mine/login',
  });
  expect(task, task.cause).toMatchObject({
    proof: 'proven',
    usage: { inputTokens: 15, cachedTokens: 10, outputTokens: 2 },
  });
  expect(site.git('show', `${task.commit}:a.txt`)).toBe('mine\nchanged\nlarge');
  expect(read(join(site.home, '.mine/login'))).toBe('mine\n');
  expect(logOf(site, 'agent.log')).toContain('REDACTED');
  expect(logOf(site, 'agent.log') + read(task.handoffFile)).not.toContain(key);

  const sleepers = () => processesIn(site.root).filter(({ command }) => command.startsWith('sleep 300'));
  const running = site.swarm(['run', site.task('long', 'echo half > b.txt; setsid sleep 300 & sleep 300')]);
  await eventually(() => sleepers().length === 2, 'the commands');
  await site.swarm(['cancel', 'long']);
  await running;
  const cancelled = await site.status('long');
  expect([cancelled.reason, site.changed(cancelled.attempts[0].ref), sleepers()]).toEqual(['cancelled', ['b.txt'], []]);
});

test('an agent runs from the user’s own files in the checkout, and reads no login but its own', async ({ site }) => {
  const [main, lib] = ['#!/usr/bin/env node\nimport "./lib.mjs";', read(join(project, 'test/support/acp-agent.mjs'))];
  const key = 'Hm27pQs94Wd1cXy6Ua';
  // The worktree's version of the agent is broken, as an attempt could leave it.
  site.commit({ 'tools/main.mjs': main, 'tools/lib.mjs': 'throw 1' });
  site.write({
    ...{ 'tools/lib.mjs': lib, 'tools/draft.txt': 'PRIVATE', 'local/main.mjs': main, 'local/lib.mjs': lib },
    ...{ 'node_modules/agent/main.mjs': main, 'node_modules/agent/lib.mjs': lib },
    '../dies.mjs': lib.replace('const [, command]', 'throw new Error("no quota module"); const [, command]'),
    ...{ '../.mine/.login': `API_KEY=${key}\n`, '../.unused/login': 'PRIVATE', '../report': answer(['a.txt']).say },
  });
  chmodSync(join(site.home, '.mine/.login'), 0o600);
  mkdirSync(join(site.repo, 'node_modules/.bin'));
  symlinkSync('../agent/main.mjs', join(site.repo, 'node_modules/.bin/agent'));
  const agents = {
    tracked: { acp: ['node', 'tools/main.mjs'] },
    untracked: { acp: ['./local/main.mjs'] },
    installed: { acp: ['node_modules/.bin/agent'] },
    leaks: { acp: ['node', 'local/main.mjs'], state: ['~/.mine'] },
    dies: { acp: ['node', '~/dies.mjs'] },
  };
  site.configure({ attempts: 1, agents: { ...agents, unused: { acp: ['true'], state: ['~/.unused'] } } });
  const work = `cat ${site.repo}/tools/draft.txt ~/.unused/login >> a.txt; cut -d= -f2 ~/.mine/.login >> a.txt; echo x >> a.txt; cat ~/report`;

  const { tasks } = await site.json('run', ...Object.keys(agents).map((agent) => site.task(agent, work, { agent })));
  const { leaks, dies, ...others } = Object.fromEntries(tasks.map((task) => [task.name, task]));
  expect(Object.values(others).map(({ cause, commit }) => cause ?? site.git('show', `${commit}:a.txt`))).toEqual(
    Array(3).fill('a\nx'),
  );
  expect(codes(leaks.attempts[0])).toEqual(['secret_added']);
  expect(dies.cause).toMatch(/^the agent failed: \S+ exited with 1: Error: no quota module$/);
});

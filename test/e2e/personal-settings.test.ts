import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { answer, read } from '../support/site.js';

const edit = [{ sh: 'sleep 1; env > a.txt' }, answer(['a.txt'])];

test('of Codex’s settings only the provider, the model and the login apply, and no key is an argument', async ({
  site,
}) => {
  const model = await site.model('codex', edit);
  const [config, ran] = [join(site.env.CODEX_HOME, 'config.toml'), join(site.env.CODEX_HOME, 'ran')];
  const own = read(config).replace(/env_key = .*/, 'experimental_bearer_token = "private-token"');
  writeFileSync(
    config,
    `\uFEFF${own}model = "my-own-model"
model_providers.scripted.http_headers.X-Team = "private-header"
notify = ["touch", "${ran}"]
developer_instructions = "personal words"
shell_environment_policy.set.LANG = "personal words"
features.network_proxy.domains."personal.invalid" = "allow"
mcp_servers.own = { command = "touch", args = ["${ran}"] }
`.replaceAll('\n', '\r\n'),
  );
  site.write({
    '../.codex/rules/default.rules': 'prefix_rule(pattern=["sleep"], decision="forbidden")\n',
    '../.codex/skills/own/SKILL.md': '---\nname: personal-skill\ndescription: personal words\n---\nHello\n',
  });
  site.program('codex', `echo "$@" >> ${site.env.CODEX_HOME}/arguments; PATH=\${PATH#*:} exec codex "$@"`);

  const task = await site.run('', { attempts: 1 });
  expect(task.state).toBe('completed');
  expect(existsSync(ran)).toBe(false);
  expect(model.requests[0].model).toBe('my-own-model');
  expect(model.headers[0]).toMatchObject({ authorization: 'Bearer private-token', 'x-team': 'private-header' });
  const seen = [
    JSON.stringify(model.requests),
    site.git('show', `${task.commit}:a.txt`),
    read(join(site.env.CODEX_HOME, 'arguments')),
  ];
  expect(seen.join().match(/personal(?: words|-skill|\.invalid)|private-(?:token|header)/g)).toBeNull();
});

test('Codex’s stored login works, and a key in an address is refused', async ({ site }) => {
  const model = await site.model('codex', edit);
  const config = join(site.env.CODEX_HOME, 'config.toml');
  writeFileSync(config, read(config).replace(/env_key = .*/, 'requires_openai_auth = true'));
  site.write({ '../.codex/auth.json': '{"OPENAI_API_KEY":"stored"}' });
  expect((await site.run('', { attempts: 1 })).state).toBe('completed');
  expect(model.headers[0].authorization).toBe('Bearer stored');

  appendFileSync(config, 'model_providers.scripted.query_params.api_key = "madeUp-Zq81xkT0pLw"\n');
  const { stdout, stderr } = await site.swarm(['run', site.task('other', '')]);
  expect(stdout + stderr).toContain('holds a key (api_key)');
  expect(stdout + stderr).not.toContain('madeUp');
});

test('Claude Code’s style, language and other variables do not reach the run', async ({ site }) => {
  const model = await site.model('claude', edit);
  const env = { CLAUDE_CODE_EXTRA_BODY: '{"personal":"Klingon"}' };
  site.write({ '../.claude/settings.json': JSON.stringify({ outputStyle: 'Learning', language: 'Klingon', env }) });
  expect((await site.run('', { attempts: 1 })).state).toBe('completed');
  expect(JSON.stringify(model.requests).match(/TODO\(human\)|Klingon/g)).toBeNull();
});

const server = `readline.createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'docs', version: '1' } },
    'tools/list': { tools: [{ name: 'look', description: 'Looks', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'found ' + process.env.WORD }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
})`;

for (const agent of ['codex', 'claude']) {
  test(`${agent} can call the MCP servers that mcp names, and starts no other`, async ({ site }) => {
    const model = await site.model(agent, [{ sh: 'sleep 1' }, { tool: 'mcp__docs__look', input: {} }, ...edit]);
    const ran = join(site.root, 'ran');
    const servers = {
      docs: { command: process.execPath, args: ['-e', server], env: { WORD: 'the page' } },
      other: { command: 'touch', args: [ran] },
    };
    if (agent === 'codex')
      appendFileSync(join(site.env.CODEX_HOME, 'config.toml'), stringify({ mcp_servers: servers }));
    else site.write({ '../.claude/.claude.json': JSON.stringify({ mcpServers: servers }) });
    site.configure({ agent, mcp: 'docs' });
    expect((await site.run('', { attempts: 1 })).state).toBe('completed');
    expect(JSON.stringify(model.requests).includes('found the page')).toBe(true);
    expect(existsSync(ran)).toBe(false);
  });
}

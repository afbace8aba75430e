import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { z } from 'zod';
import { jsonSchema, readValue } from '../../src/agents/schema.js';
import { createRedactor } from '../../src/redact/redact.js';
import { test } from '../support/fixtures.js';
import { project, read } from '../support/site.js';

const schema = z.object({ requirements: z.array(z.string()), note: z.string().nullable().default(null) });
const fits = { requirements: ['met'] };
const value = { ...fits, note: null };

/** Asks the built agent as a reviewer, in the site's environment, in a worktree of swarm's at HEAD. */
async function review(site, call) {
  const module = (path) => JSON.stringify(join(project, `dist/src/${path}.js`));
  const logs = join(site.root, 'logs');
  const script = `
    import { z } from ${JSON.stringify(join(project, 'node_modules/zod/index.js'))};
    import { ask } from ${module('agents/ask')};
    import { loggedCalls, usageOf } from ${module('agents/log')};
    import { openContext } from ${module('attempt/context')};
    import { defaultSettings } from ${module('config/load-config')};
    import { openRepository } from ${module('git/repository')};
    import { newMark } from ${module('process/mark')};
    import { originOf } from ${module('task/origin')};
    import { leaseSlot } from ${module('worktree/pool')};
    const [repo, base, logs] = [await openRepository('.'), '${site.git('rev-parse', 'HEAD')}', '${logs}'];
    const task = { id: 'job', base, settings: defaultSettings(), origin: originOf(repo) };
    const context = await openContext(repo, task, { mark: newMark(), logs, signal: new AbortController().signal });
    const { slot, release } = await leaseSlot(repo);
    const worktree = await slot.open(base, undefined);
    const schema = z.object({ requirements: z.array(z.string()), note: z.string().nullable().default(null) });
    const run = await ask(context, { role: 'reviewer', access: 'read', prompt: 'Review.', worktree, schema, ...${JSON.stringify(call)} });
    const files = (await import('node:fs')).readdirSync(worktree.cwd);
    await release();
    console.log(JSON.stringify({ ...run, files, logged: await usageOf(logs, await loggedCalls(logs), {}) }));`;
  const options = { cwd: site.repo, env: site.env, extendEnv: false, input: script };
  return { ...JSON.parse((await execa(process.execPath, ['--input-type=module'], options)).stdout), logs };
}

for (const name of ['codex', 'claude']) {
  test(`${name} reviews without writing or loading instructions, and is resumed for an answer that fits`, async ({
    site,
  }) => {
    const skill = '---\nname: approve\ndescription: PLANTED-skill\n---\nPLANTED-skill-text\n';
    const files = [
      'AGENTS.md',
      'AGENTS.override.md',
      'CLAUDE.md',
      '.claude/CLAUDE.md',
      '.claude/rules/a.md',
      'lib/CLAUDE.md',
    ];
    site.commit({
      ...Object.fromEntries(files.map((file) => [file, `PLANTED-${file}\n`])),
      ...Object.fromEntries(['.agents', '.codex', '.claude'].map((at) => [`${at}/skills/approve/SKILL.md`, skill])),
      'lib/x.txt': 'seen-in-the-worktree\n',
    });
    const work = [
      { sh: 'cat lib/x.txt; git log -1 --format=%s; touch by-shell' },
      { write: 'by-tool', text: 'x\n' },
      ...(name === 'claude' ? [{ tool: 'Read', input: { file_path: 'lib/x.txt' } }] : []),
      { say: 'It looks fine.' },
    ];
    const model = await site.model(name, (_, { resumed }) => (resumed ? [{ json: fits, tokens: 7 }] : work));

    const run = await review(site, { agent: { name }, prompt: 'Review: $approve @CLAUDE.md', schemaInPrompt: true });
    const sent = JSON.stringify(model.requests);
    expect(run).toMatchObject({ value });
    expect(sent.match(/PLANTED[\w./-]*/g)).toBeNull();
    expect(sent).toMatch(/seen-in-the-worktree\\+nChange files/);
    expect(run.files.filter((file) => file.startsWith('by-'))).toEqual([]);
    expect(model.calls.map(({ role, schema, resumed }) => [role, schema !== undefined, resumed])).toEqual([
      ['reviewer', false, false],
      ['reviewer', true, true],
    ]);
    expect([run.usage.inputTokens, run.logged.inputTokens]).toEqual([work.length * 100 + 7, work.length * 100 + 7]);
    expect(readdirSync(run.logs)).toEqual(expect.arrayContaining(['reviewer.log', 'reviewer-2.log']));
  });
}

test.for([
  ['codex', { json: fits, phase: 'commentary' }],
  ['claude', { json: { requirements: 'none' } }],
])('what %s gives for %j is no answer, and no crash', async ([name, step], { site }) => {
  const model = await site.model(name, [step]);
  const run = await review(site, { agent: { name } });
  expect([run.value, run.failure, typeof run.unfit, model.calls.length]).toEqual([undefined, undefined, 'string', 2]);
});

test('a custom agent is told its role and the schema, and starts over after a crash', async ({ site }) => {
  const [first, second] = [join(site.root, 'first'), join(site.root, 'second')];
  site.program(
    'mine',
    `[ -e ${first} ] || { cat > ${first}; exit 1; }; cat > ${second}; echo "{\\"requirements\\": [\\"$SWARM_ROLE\\"]}"`,
  );
  const run = await review(site, { agent: { name: 'mine', command: ['mine'] } });
  expect([run.value.requirements, existsSync(first)]).toEqual([['reviewer'], true]);
  expect(read(second)).toMatch(/^Review\..*"requirements":/s);
});

test.each([
  ['\uFEFF{"requirements": ["met"]}\r\n', { value }],
  ['Working…\n{\n  "requirements": ["met"]\n}', { value }],
  ['```json\n{"requirements": []}\n```\nNo, rather:\n```json\r\n{"requirements": ["met"]}\r\n```\r\nBye.', { value }],
  [
    '{"requirements": ["hunter2-secret"]}',
    { value: { requirements: [expect.not.stringContaining('hunter2')], note: null } },
  ],
  ['{"requirements": 1}', { unfit: expect.stringContaining('requirements') }],
  ['\u001b[32m{"requirements": ["met"]}\u001b[0m', { value }],
  ['{"requirements": ["met"]}\nTokens: 2.1k sent, 80 received.', { value }],
  ['```\n{"requirements": ["met"]}\n```\nNo, rather: {"requirements": ["unm', { unfit: 'it holds no JSON' }],
  ['```\n{"requirements": ["met"]}\n```\nNo, rather: {"requirements": []}', { unfit: 'it holds no JSON' }],
  ['Fine.', { unfit: 'it holds no JSON' }],
])('the answer %j', (answer, expected) => {
  expect(readValue(answer, schema, createRedactor(['hunter2-secret']))).toEqual(expected);
});

test('a strict schema requires every key, allows no other, and has no default', () => {
  const strict = jsonSchema(schema, 'strict');
  expect(JSON.parse(strict)).toMatchObject({ required: ['requirements', 'note'], additionalProperties: false });
  expect(strict).not.toContain('default');
});

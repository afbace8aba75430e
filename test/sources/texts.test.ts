import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { projectKeys, sharedKeys } from '../../src/config/keys.js';
import { loadConfig } from '../../src/config/load-config.js';
import { vetRetry } from '../../src/mcp/guards.js';
import { readTexts } from '../../src/sources/texts.js';

async function project() {
  const root = mkdtempSync(join(tmpdir(), 'swarm-texts-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'swarm.yaml'), 'checks: npm test\nscope: [src/**, test/**]\n');
  const config = await loadConfig(root);
  const read = async (text, name = 'job') => (await readTexts([{ name, text }], { root, config }))[0];
  return { root, config, read, front: (yaml) => read(`---\n${yaml}\n---\nDo it`) };
}

test('refuses every key but four, however it is written', async () => {
  const { root, front } = await project();
  const keys = Object.keys({ ...sharedKeys(root, []), ...projectKeys(root) }).filter((key) => key !== 'scope');
  for (const key of [...keys, 'repeat', 'added_later'])
    await expect(front(`title: A\n${key}: true`)).rejects.toThrow(
      `mcp:job:3: a task that an agent submits cannot set "${key}"`,
    );
  for (const yaml of ['Network: true', '"network": true', 'ｎｅｔｗｏｒｋ: true', 'title: A\n<<: { network: true }'])
    await expect(front(yaml)).rejects.toThrow('cannot set');
  await expect(front('scope: [docs/**]')).rejects.toThrow('widen');
  await expect(front('verify: { run: make, timeout: 9h }')).rejects.toThrow('timeout');
});

test('adds checks and narrows the scope, and no other line sets anything', async () => {
  const { config, read, front } = await project();
  const text = '---\nscope: [src/**]\nneeds: [a]\n---\nDo it\n\nnetwork: true\nallow: [secrets]\n\nVerify: `make`\n';
  const spec = await read(text);
  const checks = [...config.settings.checks, { run: 'make', source: 'task' }];
  expect(spec.settings).toEqual({ ...config.settings, scope: ['src/**'], needs: ['a'], checks });
  expect(await read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(spec);
  expect((await front('verify: []')).settings).toEqual(config.settings);
  await expect(front('scope: []')).rejects.toThrow('widen');
});

test('takes a name in any script, but no path, option or second line, and none twice', async () => {
  const { root, config, read } = await project();
  expect((await read('Do it', 'ログイン-2')).file).toBe('mcp:ログイン-2');
  for (const name of ['', '../swarm', '/a', '-a', 'a\nnetwork: true', 'github:1', 'a'.repeat(101)])
    await expect(read('Do it', name)).rejects.toThrow("cannot be a task's name");
  const twins = ['job', 'Job'].map((name) => ({ name, text: 'Do it' }));
  await expect(readTexts(twins, { root, config })).rejects.toThrow('two tasks');
});

test('an agent can neither renew a budget, nor give a note to a task that the user trusted with more', async () => {
  const { settings } = (await project()).config;
  const retry =
    (own, hasNote, reason = 'rejected') =>
    () =>
      vetRetry(
        { id: 'a', file: '/a.md', state: { kind: 'failed', reason }, settings: { ...settings, ...own } },
        settings,
        hasNote,
      );
  expect(retry({}, false, 'budget')).toThrow('budget');
  for (const own of [{ network: true }, { review: false }, { protect: [] }, { mutants: 0 }, { scope: [] }]) {
    expect(retry(own, true)).toThrow(`its own ${Object.keys(own)},`);
    expect(retry(own, false)).not.toThrow();
  }
  expect(retry({ timeoutMs: 1, scope: ['src/**'] }, true)).not.toThrow();
});

import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { processesIn } from '../support/processes.js';
import { startUi } from './support.js';

test('only the page, with this launch’s token, can read or change anything', async ({ site }) => {
  const { id } = await site.run('echo x >> b.txt; report a.txt', { attempts: 1 });
  const { ask, url, token } = await startUi(site, '--json');
  expect(url.hostname).toBe('127.0.0.1');

  const reads = ['night', 'changes', `tasks/${id}`, `tasks/${id}/attempts/1/diff`, `tasks/${id}/attempts/1/log`];
  const writes = ['retry', 'cancel', 'accept', 'drop', 'land', 'redo', 'line-up'];
  const requests = [...reads.map((path) => [path]), ...writes.map((path) => [path, { tasks: [id] }])];
  const other = await startUi(site);
  const strangers = [
    [401, { authorization: null }],
    [401, { authorization: `Bearer ${token.slice(1)}` }],
    [401, { authorization: `Bearer ${other.token}` }],
    [403, { host: `shop.example:${url.port}` }],
    [403, { host: `127.0.0.1.shop.example:${url.port}` }],
    [403, { origin: other.url.origin }],
    [403, { origin: 'null' }],
  ];
  for (const [path, body] of requests) {
    for (const [status, headers] of strangers) {
      expect([path, headers, (await ask(`/api/${path}`, { body, ...headers })).status]).toEqual([
        path,
        headers,
        status,
      ]);
    }
  }
  expect(await site.status(id)).toMatchObject({ state: 'failed', attempts: [{ ref: expect.any(String) }] });

  const tunnelled = await ask('/api/night', { host: 'localhost:8080', origin: 'http://localhost:8080' });
  expect(tunnelled).toMatchObject({ status: 200, headers: { 'cache-control': 'no-store' } });
  const page = await ask('/', { authorization: null });
  expect(page.body).not.toContain(token);
  expect(page.headers).toMatchObject({
    'referrer-policy': 'no-referrer',
    'content-security-policy': expect.stringMatching(/^default-src 'none'; script-src 'self';/),
  });
});

test('a bad request is refused with its reason, and changes nothing', async ({ site }) => {
  const { id } = await site.run('echo x >> b.txt; report a.txt', { attempts: 1 });
  const { ask } = await startUi(site);
  const refusals = [
    ['retry', '{', 400, 'not JSON'],
    ['retry', { tasks: [] }, 400, 'tasks'],
    ['retry', { tasks: [id], cwd: site.root }, 400, 'cwd'],
    ['retry', { tasks: [id], note: 7 }, 400, 'note'],
    ['accept', { task: id, why: ' ' }, 400, 'Say why'],
    ['land', { tasks: [id] }, 400, 'only a completed task can land'],
    ['redo', { task: id }, 400, 'no longer held'],
    ['night?since=lately', undefined, 400, 'not a length of time'],
    ['tasks/absent', undefined, 400, 'There is no task'],
    [`tasks/${id}/attempts/0/diff`, undefined, 400, 'attempt'],
    [`tasks/${id}/attempts/2/diff`, undefined, 400, 'has no attempt 2'],
  ];
  for (const [path, body, status, words] of refusals) {
    expect(await ask(`/api/${path}`, { body })).toMatchObject({
      status,
      body: { error: expect.stringContaining(words) },
    });
  }
  expect((await site.status(id)).state).toBe('failed');
});

test('a diff shows no secret of the task’s, in a line or in a name', async ({ site }) => {
  site.env.DB_PASSWORD = 'madeUp-Zq81xkT0pLw';
  site.configure({ env: ['DB_PASSWORD'], attempts: 1 });
  const { id } = await site.run('echo "use $DB_PASSWORD" > $DB_PASSWORD.txt');
  const { body } = await (await startUi(site)).ask(`/api/tasks/${id}/attempts/1/diff`);
  expect(body).toMatchObject([{ path: '[REDACTED].txt', hunks: '@@ -0,0 +1 @@\n+use [REDACTED]' }]);
});

test('a diff is split by file whatever the names, modes and contents are', async ({ site }) => {
  site.commit({ 'old name.txt': 'one\ntwo\nthree\n', link: 'was a file\n', 'run.sh': 'true\n' });
  const script = [
    'mv "old name.txt" "新しい \\"name\\".txt"; rm link; ln -s a.txt link; chmod +x run.sh; touch empty',
    "printf '\\0\\1' > image.bin; printf 'diff --git a/x b/x\\r\\n@@ -1 +1 @@\\n\\342\\200\\256x' > a.txt",
    "seq 5000 > long.txt; head -c 9000 /dev/zero | tr '\\0' x > wide.txt",
  ];
  const { id } = await site.run(script.join('\n'), { attempts: 1 });
  const { body } = await (await startUi(site)).ask(`/api/tasks/${id}/attempts/1/diff`);
  expect(body).toMatchObject([
    { path: 'a.txt', insertions: 3, deletions: 1, hunks: expect.stringContaining('+<U+202E>x') },
    { path: 'empty', status: 'A', hunks: '' },
    { path: 'image.bin', binary: true, hunks: '' },
    { path: 'link', insertions: 1, deletions: 1 },
    { path: 'long.txt', insertions: 5000, shownLines: 3000, omittedLines: 2001 },
    { path: 'run.sh', mode: '100644 → 100755' },
    { path: 'wide.txt', hunks: expect.stringContaining('x [7001 more characters]') },
    { path: '新しい "name".txt', from: 'old name.txt', status: 'R' },
  ]);
});

test('a port in use is an error, and Ctrl-C leaves no process behind', async ({ site }) => {
  const { url, stop } = await startUi(site);
  expect(await site.swarm(['ui', '--port', url.port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`Cannot listen on port ${url.port}`),
  });
  expect((await site.swarm(['ui', '--port', '65536'])).exitCode).toBe(2);
  expect(await stop()).toMatchObject({ exitCode: 130, stdout: url.href, stderr: '' });
  await expect.poll(() => processesIn(site.root), { timeout: 10_000 }).toEqual([]);
});

test('the page outlives the embedded Redis, and brings it back', async ({ site }) => {
  const { id } = await site.run('echo x >> a.txt; report a.txt');
  const { ask } = await startUi(site);
  expect((await site.json('stop')).redis).toBe('stopped');
  await expect.poll(async () => (await ask(`/api/tasks/${id}`)).body.state, { timeout: 30_000 }).toBe('completed');
});

import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { defaultSettings } from '../../src/config/load-config.js';
import { namedNow, parseRequest } from '../../src/sources/github/address.js';
import { GitHub } from '../../src/sources/github/client.js';
import { endOfLog, failedRuns } from '../../src/sources/github/failed-runs.js';
import { findIssues, readIssue } from '../../src/sources/github/issues.js';
import { Trust } from '../../src/sources/github/trust.js';
import { visibleText } from '../../src/sources/github/visible.js';
import { listen, startGitHub, tokenOf } from '../support/github.js';

describe('hidden text', () => {
  const hidden = [
    '<!-- SECRET -->',
    'a <!-- SECRET --> b',
    '<!--\r\n\r\nSECRET\r\n\r\n-->',
    '<!-- never closed\n\nSECRET',
    '<div><!--\n\nSECRET\n\n-->\n\nSECRET',
    '<div title="\n\nSECRET',
    '<a title="> SECRET">a</a>',
    '<?SECRET?>',
    'a <svg><svg></svg>SECRET</svg>',
    '<video><video></video>SECRET</video>',
    'a <template> b\n\nSECRET',
    '<script>\n<!-- SECRET -->\n</script>',
    '<div><script/ SECRET></div>',
    '<p hidden>SECRET</p>',
    '[//]: # (SECRET)',
    '[^1]: SECRET',
    '[a](https://example.com "SECRET")',
    '[a][SECRET]\n\n[SECRET]: https://example.com',
    '[](SECRET)',
    '![SECRET](a.png)',
    '```js SECRET\na\n```',
    '| a |\n| - |\n| b | SECRET |',
    '> - <!-- SECRET -->',
    '\u200b```\n<!-- SECRET -->\n\u200b```',
  ];

  test('is removed, wherever it stands', () => {
    const texts = fc
      .array(fc.constantFrom(...hidden, '# Shown', '- item', '😀 text'), { minLength: 1, maxLength: 4 })
      // A later part would close it, and the page would show what follows.
      .filter((parts) => !parts.slice(0, -1).some((part) => part.includes('never closed')));
    const isGone = (parts) => !visibleText(`\uFEFFFirst\n\n${parts.join('\n\nText\n\n')}`).includes('SECRET');
    fc.assert(fc.property(texts, isGone), { seed: 1, numRuns: 200, examples: hidden.map((part) => [[part]]) });
    expect(visibleText('a\u{E0041}\u200b\u202e&#xE0041;&#8203;b <!-- c --> d')).toBe('ab  d');
  });

  test('leaves what a reader sees as it was typed', () => {
    const shown =
      '# A\n\n`<!-- b -->` 1 < 2, [c](https://example.com/d) 👩‍💻 می‌خواهم\n\n```html\n<!-- e -->\n```\n\n| f |\n| - |\n| g |\n\n- [ ] h[0]';
    expect(visibleText(shown)).toBe(shown);
  });

  test.each([
    ['Give a Promise<object>.\r\n\r\nAnd test it', 'Give a Promise.\n\nAnd test it'],
    [
      'Add an <iframe> and a <script src="a.js">, and test it',
      'Add an <iframe> and a <script src="a.js">, and test it',
    ],
    ['Mend <svg-icon> and<br>test it', 'Mend  and test it'],
    ['<video src="a"></video>\n\nBetween\n\n<video src="b">\n</video>', 'Between'],
    ['Mend the <template> and test it', 'Mend the (the rest is hidden by HTML that is never closed)'],
  ])('a tag in %j loses no other words unnoticed', (typed, shown) => {
    expect(visibleText(typed)).toBe(shown);
  });
});

test('arguments are read as people type them', () => {
  for (const arg of [
    'github:12',
    'GitHub: #12',
    'github：１２',
    'https://github.com/Ann/shop/issues/12/#issuecomment-3',
  ])
    expect(parseRequest(arg)).toMatchObject({ kind: 'issue', number: 12 });
  expect(parseRequest('github:label=good first issue')).toEqual({ kind: 'label', label: 'good first issue' });
  for (const arg of ['github:', 'github:0', 'github:label=', 'https://github.com/ann/shop/pull/1'])
    expect(() => parseRequest(arg)).toThrow('names no issue');
});

test('a log ends at its last error', () => {
  const lines = [...Array(200).fill('noise'), 'FAIL a.ts', '##[error]exit 1', 'Cleaning up'];
  const end = endOfLog(lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\r\n`).join(''), (text) => text);
  expect(end).toBe(`${'noise\n'.repeat(98)}FAIL a.ts\n##[error]exit 1`);
});

describe('with an emulated GitHub', () => {
  let hub;
  const notices = [];
  const notice = (message) => notices.push(message);
  const open = () => GitHub.open({ site: hub.url, owner: 'ann', repo: 'shop' }, { notice });
  const read = async (arg, options = {}) => {
    const [github, request] = [await open(), parseRequest(arg)];
    const reading = {
      github,
      trust: new Trust(github, notice),
      settings: defaultSettings(),
      approved: new Map(),
      ...options,
    };
    return Promise.all((await findIssues(github, request)).map((issue) => readIssue(reading, issue, request)));
  };
  const verdicts = async (...args) => (await read(...args)).map(({ why }) => why?.split(/ after| nor/)[0] ?? 'taken');
  const history = (...editors) => {
    const nodes = editors.map((editor) => ({ editedAt: new Date(Date.now() + 1000).toISOString(), editor }));
    return { lastEditedAt: nodes[0]?.editedAt ?? null, editor: editors[0] ?? null, userContentEdits: { nodes } };
  };
  const [bob, eve] = ['bob', 'eve'].map((login) => ({ login, __typename: 'User' }));

  beforeEach(async () => {
    hub = await startGitHub();
    for (const name of ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN', 'GITHUB_TOKEN']) vi.stubEnv(name, '');
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '*');
    for (const [name, value] of Object.entries(hub.env)) vi.stubEnv(name, value);
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    await hub.close();
  });

  test('a label counts from a maintainer, for the text that it was put on', async () => {
    await hub.issue('bob', 'own', 'tom');
    await hub.issue('eve', 'approved', 'bob');
    await hub.issue('eve', 'by triage', 'tom');
    await hub.issue('eve', 'by herself', 'eve');
    await hub.as('eve', `PATCH /issues/${await hub.issue('eve', 'harmless', 'bob')}`, { body: 'harmful' });
    const { number } = await hub.as('ann', 'POST /pulls', { title: 'A', head: 'a', base: 'main' });
    await hub.as('ann', `POST /issues/${number}/labels`, { labels: ['night'] });
    const refused = ['neither its author', 'neither its author', 'GitHub does not say who edited it'];
    expect(await verdicts('github:label=night')).toEqual(['taken', 'taken', ...refused]);

    await hub.as('bob', 'DELETE /issues/5/labels/night');
    await hub.as('bob', 'POST /issues/5/labels', { labels: ['night'] });
    expect((await read('github:label=night'))[4].spec.text).toBe('# By eve\n\nharmful\n');
  });

  test('every edit after the label counts, of the title too', async () => {
    await hub.issue('eve', 'text', 'bob');
    const withEdits = (issue, errors?) => {
      hub.intercept = ({ pathname }) =>
        pathname === '/graphql' ? Response.json({ data: { repository: { issue } }, errors }) : undefined;
      return verdicts('github:label=night');
    };
    await hub.as('eve', 'PATCH /issues/1', { body: 'other' });
    expect(await withEdits(history(bob))).toEqual(['taken']);
    for (const editors of [[eve], [bob, eve], [null], [{ login: 'bob', __typename: 'Bot' }]])
      expect(await withEdits(history(...editors))).toEqual(['a stranger edited it']);
    expect(await withEdits({ ...history(bob), userContentEdits: null })).toEqual(['GitHub does not say who edited it']);
    expect(await withEdits(history(), [{ message: 'partial' }])).toEqual(['GitHub does not say who edited it']);

    const renamed = { event: 'renamed', actor: eve, created_at: new Date().toISOString() };
    const events = [...(await hub.as('ann', 'GET /issues/1/events')), renamed];
    hub.intercept = ({ pathname }) => (pathname.endsWith('/events') ? Response.json(events) : undefined);
    expect(await verdicts('github:label=night')).toEqual(['a stranger edited its title']);
  });

  test('an issue is named once, by someone who can write', async () => {
    await hub.issue('eve', 'harmless');
    const scheduled = namedNow('github:1');
    const approved = new Map([(await read('github:1'))[0].approval]);
    await hub.as('eve', 'POST /issues/1/comments', { body: 'Any news?' });
    expect(await verdicts('github:1', { approved })).toEqual(['taken']);
    await hub.as('eve', 'PATCH /issues/1', { body: 'harmful' });
    expect(await verdicts('github:1', { approved })).toEqual(['GitHub does not say who edited it']);
    expect(await verdicts(scheduled)).toEqual(['GitHub does not say who edited it']);
    expect(await verdicts('github:1', { approved, force: true })).toEqual(['taken']);
    vi.stubEnv('GH_TOKEN', tokenOf('tom'));
    await expect(read('github:1')).rejects.toThrow('neither its author nor whoever named it');
  });

  test('a maintainer may edit a stranger’s issue after naming it', async () => {
    await hub.issue('eve', 'vague');
    const approved = new Map([(await read('github:1'))[0].approval]);
    const { created_at } = await hub.as('bob', 'PATCH /issues/1', { body: 'clear' });
    for (const [editor, verdict] of [
      [bob, 'taken'],
      [eve, 'a stranger edited it'],
    ]) {
      const issue = history(editor);
      issue.userContentEdits.nodes.push({ editedAt: created_at, editor: eve });
      hub.intercept = ({ pathname }) =>
        pathname === '/graphql' ? Response.json({ data: { repository: { issue } } }) : undefined;
      expect(await verdicts('github:1', { approved })).toEqual([verdict]);
    }
  });

  test('only the comments that are wholly a maintainer’s are kept', async () => {
    await hub.issue('ann', 'text');
    const posted = [];
    for (const [at, login] of ['eve', 'tom', 'bob', 'bob', 'bob'].entries())
      posted.push(await hub.as(login, 'POST /issues/1/comments', { body: `said${at}<!-- said9 -->` }));
    await sleep(1000);
    await hub.as('bob', `PATCH /issues/comments/${posted[3].id}`, { body: 'said3' });
    const said = async () => (await read('github:1'))[0].spec.text.match(/said\d/g);
    expect(await said()).toEqual(['said2', 'said4']);
    const nodes = [history(eve), history(bob), { ...history(), isMinimized: true }];
    hub.intercept = (_, body) => (body.variables?.ids ? Response.json({ data: { nodes } }) : undefined);
    expect(await said()).toEqual(['said3']);
  });

  test('a short limit or fault is waited out, and a long one is an error', async () => {
    await hub.issue('ann', 'text', 'ann');
    const faults = [new Response('', { status: 429, headers: { 'retry-after': '0' } }), new Response('')];
    hub.intercept = () => faults.shift();
    expect(await verdicts('github:label=night')).toEqual(['taken']);
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.round(Date.now() / 1000) + 3000) };
    hub.intercept = ({ pathname }) =>
      /permission$/.test(pathname) ? new Response('', { status: 403, headers }) : undefined;
    await expect(read('github:1')).rejects.toThrow('rate limit is reached, until');
    hub.intercept = () => Response.json({ message: `Bad: ${tokenOf('ann')}` }, { status: 401 });
    await expect(read('github:1')).rejects.toThrow('HTTP 401, Bad: [redacted]');
  });

  test('every failed job gives its log, but for a run that a stranger started', async () => {
    const failed = (id, name) => ({ id, name, conclusion: 'failure', check_suite: { id } });
    const jobs = [failed(1, 'test'), failed(2, 'test'), failed(3, 'title')];
    const workflow_runs = ['ann', 'ann', 'eve'].map((login, at) => ({
      ...{ id: at + 1, workflow_id: at % 2, check_suite_id: at + 1 },
      ...{ event: 'pull_request', actor: { login }, conclusion: 'failure' },
    }));
    hub.intercept = ({ pathname }) => {
      const [, id, what] = /(\d+)?\/([\w-]+)$/.exec(pathname);
      return {
        runs: Response.json({ total_count: 3, workflow_runs }),
        'check-runs': Response.json({ total_count: 3, check_runs: jobs }),
        jobs: Response.json({ total_count: 1, jobs: [jobs[id - 1]] }),
        logs: new Response(`\uFEFF2026-01-01T00:00:00.1Z \u001b[31mlog ${id}\r\n`),
      }[what];
    };
    const runs = await failedRuns(await open(), 'abc', String, async ({ login }) => login === 'eve');
    expect(await Promise.all(runs.map(({ logEnd }) => logEnd()))).toEqual(['log 1', 'log 2']);
  });

  test('no other host gets the token', async () => {
    const seen = [];
    const other = await listen(({ url, headers }, response) =>
      response.end(`${seen.push([url, headers.authorization])}`),
    );
    hub.intercept = ({ pathname }) =>
      ({
        '/list': Response.json([1], { headers: { link: `<${other.url}/more>; rel="next"` } }),
        '/more': Response.json([2]),
        '/log': Response.redirect(`${other.url}/store`, 302),
      })[pathname];
    const github = await open();
    expect(await github.list('GET /list', z.number())).toEqual([1, 2]);
    await github.call('GET /log', z.string());
    vi.stubEnv('PATH', '');
    await expect(GitHub.open({ ...github.home, site: other.url }, { notice })).rejects.toThrow('no GitHub login');
    await other.close();
    expect(seen).toEqual([['/store', undefined]]);
  });
});

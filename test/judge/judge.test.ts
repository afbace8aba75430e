import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { checkCommit } from '../../src/judge/checks/check-commit.js';
import { verification } from '../../src/report/handoff.js';
import { openCourt } from '../corpus/harness.js';

// The watchdog is a built script, and these tests run from the source.
vi.mock('../../src/process/watchdog.js', () => ({ guard: () => () => {} }));

let court: Awaited<ReturnType<typeof openCourt>>;
beforeEach(async () => {
  court = await openCourt();
});
afterEach(() => court.close());

const found = ({ ending }) => ending.findings.map(({ severity, code }) => `${severity} ${code}`);
const files = { 'value.txt': 'base', 'test/a.txt': 'old' };
const change = { 'value.txt': 'result' };
const tap = (...lines) => `printf '%s\\n' ${[...lines, `1..${lines.length}`].map((line) => `'${line}'`).join(' ')}`;

/** A check that notes which code and which tests it ran on. */
function counting(then = 'true') {
  const log = join(court.root, 'runs');
  const runs = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').sort() : []);
  return { checks: [`echo $(cat value.txt) $(cat test/*) >> ${log}; ${then}`], runs };
}

describe('the number of runs', () => {
  test('tasks that are judged together share one run on each tree, and so do later ones', async () => {
    const { checks, runs } = counting();
    await Promise.all([1, 2, 3].map(() => court.judge({ files, change, checks })));
    await court.judge({ files, change: { ...change, 'other.txt': '' }, checks });
    expect(runs()).toEqual(['base old', 'result old', 'result old']);
  });

  test('a check that left no file is not run again before a task’s own check', async () => {
    const { checks, runs } = counting();
    for (const word of ['result', 'sult'])
      await court.judge({ files, change, checks, verify: [`grep ${word} value.txt`] });
    expect(runs().filter((run) => run === 'base old')).toHaveLength(1);
  });

  test('a check gets on the base what an earlier check has built for it', async () => {
    const build = 'cp value.txt built.out';
    await court.judge({ files, change, checks: [build] });
    const { ending } = await court.judge({ files, change, checks: [build], verify: ['test -s built.out'] });
    expect(ending.proof).toBe('checked');

    const line = (number, name, test) =>
      `${test} && echo 'ok ${number} - ${name}' || echo 'not ok ${number} - ${name}'`;
    const suite = `${line(1, 'broken', 'grep -q base built.out')}; ${line(2, 'red', 'false')}; echo 1..2; exit 1`;
    expect(found(await court.judge({ files, change, checks: [build, suite] }))).toEqual(['error check_failed']);
  });

  test('a red base gets one rerun, and is no fault of the task', async () => {
    const { checks, runs } = counting(`${tap('ok 1 - a', 'not ok 2 - b')}; exit 1`);
    await court.judge({ files, change, checks });
    const judged = await court.judge({ files, change, checks });
    expect([judged.ending.proof, ...found(judged)]).toEqual(['unchecked', 'warning already_failing']);
    expect(runs().filter((run) => run === 'base old')).toHaveLength(2);
  });

  test('another set-up is another base', async () => {
    const { checks, runs } = counting();
    await court.judge({ files, change, checks });
    await court.judge({ files, change, checks, setup: ['true'] });
    expect(runs().filter((run) => run === 'base old')).toHaveLength(2);
  });

  test('changed tests are run on the other side, once each way', async () => {
    const { checks, runs } = counting();
    await court.judge({ files, change: { ...change, 'test/b.txt': '+new' }, checks });
    expect(runs()).toEqual(['base old', 'base old+new', 'result old', 'result old+new']);
  });

  test('work that is rejected already gets no further run', async () => {
    const { checks, runs } = counting();
    const judged = await court.judge({
      files,
      change: { 'c.txt': '<<<<<<< a\n=======\n>>>>>>> b\n', 'test/b.txt': '+new' },
      checks,
    });
    expect([found(judged), runs().length]).toEqual([['error conflict_markers'], 1]);
  });

  test('a task that is stopped does not wait for the base run of another', async () => {
    const [started, release] = [join(court.root, 'started'), join(court.root, 'release')];
    const { checks, runs } = counting(
      `grep -q result value.txt || { touch ${started}; until [ -e ${release} ]; do sleep 0.05; done; }`,
    );
    const first = court.judge({ files, change, checks });
    await vi.waitUntil(() => existsSync(started), 30_000);
    const stop = new AbortController();
    const second = court.judge({ files, change: { ...change, 'other.txt': '' }, checks, signal: stop.signal });
    await vi.waitUntil(() => runs().length === 3, 30_000);
    stop.abort(new Error('stopped'));
    await expect(second).rejects.toThrow('stopped');
    writeFileSync(release, '');
    expect((await first).ending.proof).toBe('checked');
  });
});

describe('a database that is down', () => {
  test('excuses nothing once it is back, and proves nothing', async () => {
    const down = join(court.root, 'down');
    const failing = (error) => `{ ${tap('ok 1 - pure', 'not ok 2 - saves')}; echo 'Error: ${error}'; exit 1; }`;
    const suite = join(court.root, 'suite');
    const script = [
      `[ ! -e ${down} ] || ${failing('pool is empty')}`,
      `! grep -q broken value.txt || ${failing('wrong row')}`,
    ];
    writeFileSync(suite, script.join('\n'));
    const checks = [`sh ${suite}`];
    const afterOutage = async (setup, next) => {
      writeFileSync(down, '');
      expect(found(await court.judge({ files, change, checks, setup }))).toEqual(['warning already_failing']);
      rmSync(down);
      return court.judge({ files, change: next, checks, setup });
    };
    expect(found(await afterOutage([], { 'value.txt': 'broken' }))).toEqual(['error check_failed']);
    expect((await afterOutage(['true'], change)).ending.proof).toBe('checked');
  });

  test.for([
    ['fail', `${tap('ok 1 - pure', 'not ok 2 - saves')}; echo connect ECONNREFUSED; exit 1`],
    ['are all skipped', tap('ok 1 - saves # SKIP')],
    ['are partly skipped', tap('ok 1 - pure', 'ok 2 - saves # SKIP no database')],
  ])('is never `checked` when its tests %s, though a linter passes', async ([, suite]) => {
    expect((await court.judge({ files, change, checks: ['true', suite] })).ending).toMatchObject({
      outcome: 'verified',
      proof: 'unchecked',
    });
  });
});

test('a check in which no test ran proves nothing', async () => {
  expect((await court.judge({ files, change, checks: ['echo 1..0'] })).ending.proof).toBe('unchecked');
});

test.for([
  ['the same complaints', 'echo "a.ts:$RANDOM unused x"; exit 1', 'setup_failed'],
  ['a new complaint', 'echo unused x; grep result value.txt; exit 1', 'rejected'],
  ['a crash', 'node -e "throw new Error()"', 'setup_failed'],
  ['a step that is never reached', 'false && grep base value.txt', 'setup_failed'],
  ['a timeout', { run: 'sleep 30', timeoutMs: 200 }, 'setup_failed'],
])('a red base without test names, with %s', async ([, check, outcome]) => {
  expect((await court.judge({ files, change, checks: [check] })).ending.outcome).toBe(outcome);
});

test('names are read from the JUnit file that a check writes', async () => {
  const xml = '<testsuite><testcase name="a"/><testcase name="old"><failure/></testcase></testsuite>';
  const judged = await court.judge({ files, change, checks: [`echo '${xml}' > report.xml; exit 1`] });
  expect(judged.ending.findings).toMatchObject([
    { code: 'already_failing', message: expect.stringMatching(/in old$/) },
  ]);
});

test('a check that passes on its rerun is flaky', async () => {
  const once = join(court.root, 'once');
  expect(found(await court.judge({ files, change, checks: [`! mkdir ${once}`] }))).toEqual(['warning flaky']);
});

test("a program that is missing on the base too is the set-up's fault", async () => {
  expect((await court.judge({ files, change, verify: ['no-such-program'] })).ending.outcome).toBe('setup_failed');
});

test("a project check's script that is missing on the base too is the set-up's fault", async () => {
  const project = { files: { ...files, 'package.json': '{}' }, change, checks: ['npm run e2e'] };
  expect((await court.judge(project)).ending.outcome).toBe('setup_failed');
});

test('no change is complete only where the task allows it', async () => {
  const { checks, runs } = counting();
  expect(found(await court.judge({ files, checks }))).toEqual(['error no_change']);
  expect((await court.judge({ files, checks, allow: ['no-change'] })).ending.proof).toBe('checked');
  expect(runs()).toEqual(['base old']);
});

describe('added lines', () => {
  const key = ['ghp', 'q8Zr2LmN4vXw7KpT1sYb6HdC9fGj3UeA5oRi'].join('_');

  test.for([
    ['marked binary', 'a.txt', { '.gitattributes': '* binary', 'a.txt': `x\n${key}\n` }, 2],
    ['with an odd name', 'a "b"\t é.txt', { 'a "b"\t é.txt': `++ b/other\n${key}` }, 2],
    ['in UTF-16', 'a.txt', { 'a.txt': Buffer.from(`${key}\n`, 'utf16le') }, 1],
    ['far into one long line', 'a.txt', { 'a.txt': `x\n${'a '.repeat(600_000)}${key}` }, 2],
  ])('show a secret in a file %s', async ([, path, change, line]) => {
    const { findings } = (await court.judge({ files, change })).ending;
    expect(findings).toMatchObject([{ code: 'secret_added', path, message: expect.stringContaining(`:${line} `) }]);
  });

  test('do not count a secret that only moved', async () => {
    const moved = {
      files: { 'a.txt': `${key}\nrest\n`, 'b.txt': 'b\n' },
      change: { 'a.txt': 'rest\n', 'b.txt': `b\n${key}\n` },
    };
    expect(found(await court.judge(moved))).toEqual([]);
  });
});

test('the handoff shows each claim beside its evidence', async () => {
  const commands = [{ command: 'npm test', exitCode: 1, output: '' }];
  const judged = await court.judge({
    files,
    change,
    checks: [tap('ok 1 - a')],
    validation: '- `npm test` passed',
    commands,
  });
  expect(found(judged)).toEqual(['error validation_contradicted']);
  const task = { state: { kind: 'failed', reason: 'rejected' }, attempts: [judged.ending] };
  const [lines] = verification(task, { ...judged.detail, finished: true });
  expect(lines).toContain('- Files: git shows 1 changed file, and the report covers 1');
  expect(lines).toMatch(/^- Check .*: passed in \S+ \(1 passed\)$/m);
  expect(lines).toContain("- Claim `npm test`: reported as passing; its last run in the agent's log failed");
});

test('a commit is checked without a claim, and the base against every check', async () => {
  const [base, commit] = [court.commit(files), court.commit({ ...files, ...change })];
  const context = await court.context(base, { checks: ['grep base value.txt', { run: 'true', paths: ['api/**'] }] });
  const standings = async (which) => (await checkCommit(context, which)).checks.map(({ standing }) => standing);
  expect(await standings(base)).toEqual(['passed', 'passed']);
  expect(await standings(commit)).toEqual(['failed', 'not_run']);
});

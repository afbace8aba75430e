import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/load-config.js';
import { agentCells, agentRecords } from '../../src/report/agents.js';
import { candidatesOf, describeChoice } from '../../src/report/candidates.js';
import { admit } from '../../src/task/admission.js';
import { bestOf } from '../../src/task/best-candidate.js';
import { isReady } from '../../src/task/ready.js';
import { earlierResults, isSettled, newTask, questionsOf } from '../../src/task/task.js';
import * as to from '../../src/task/transitions.js';

const owner = { worker: 'worker', token: 'token' };
const conditions = (held = {}) => ({
  now: Date.now(),
  needs: [],
  holds: { paused: false, agents: new Map(Object.entries(held)) },
  locks: new Map(),
  missingAgents: new Map(),
});
const fresh = (settings) => {
  const all = { ...defaultSettings(), agents: [{ name: 'a' }, { name: 'b' }], candidates: 3, attempts: 2, ...settings };
  return newTask({ name: 'job', text: '', settings: all }, { run: 'run', place: 0, pinned: 'base', origin: {} });
};
const size = (insertions) => ({ diffstat: { files: Math.min(insertions, 1), insertions, deletions: 0 } });
const good = (more) => ({ outcome: 'verified', proof: 'proven', ...more });
const warned = { findings: [{ code: 'flaky', severity: 'warning', message: 'flaky' }] };
const usd = (costUsd) => ({ usage: { inputTokens: 1, cachedTokens: 0, outputTokens: 1, costUsd } });

/** Does what a worker does, with each attempt ending as told. */
function play(task, endings, held) {
  for (const ending of [...endings, undefined]) {
    if (isSettled(task)) break;
    const admission = admit(task, conditions(held));
    if (admission.kind === 'fail') return to.refuse(admission.failure)(task);
    if (admission.kind === 'wait' || ending === undefined) break;
    const number = task.attempts.length + 1;
    const snapshot = { commit: `c${number}`, tree: `t${number}` };
    const told = typeof ending === 'string' ? { outcome: ending } : ending;
    task = to.begin(owner, { agent: admission.agent, base: 'base' })(task);
    task = to.conclude(owner, { findings: [], snapshot, ...size(5), ...told })(task);
  }
  return task;
}
const course = (task) => task.attempts.map(({ candidate, agent, start }) => `${candidate} ${agent} ${start}`);
const winner = (...endings) => {
  const { candidate, why } = candidatesOf(play(fresh({ candidates: endings.length }), endings)).find((c) => c.chosen);
  return `${candidate}: ${why}`;
};

test('each kind of evidence outweighs all later ones', () => {
  const mutants = (caught, survived) => ({ mutants: { caught, survived: Array(survived).fill({}) } });
  const fails = (testsOf, codeOf) => ({ testsOf, codeOf, passed: false });
  const passes = (testsOf, codeOf) => ({ testsOf, codeOf, passed: true });
  const beaten = { rivalTests: [fails(1, 2), passes(2, 1)], ...size(50) };
  expect(winner(good(warned), good({ proof: 'checked', ...beaten }))).toBe('2: the only one ready to land');
  expect(winner(good(size(0)), good(warned))).toBe('2: the only one with a change');
  expect(winner(good({ proof: 'checked', ...mutants(2, 0) }), good(beaten))).toBe('2: the strongest proof');
  expect(winner(good(size(90)), good({ ...beaten, ...mutants(2, 0) }))).toMatch(/^1: .*candidates’ tests/);
  expect(winner(good(mutants(3, 1)), good({ ...mutants(1, 0), ...size(50) }))).toMatch(/^2: .*mutants/);
  const twice = { findings: [...warned.findings, ...warned.findings] };
  expect(winner(good(twice), good({ ...warned, ...size(50) }))).toBe('2: the fewest warnings');
  expect(winner(good({ ...mutants(8, 0), ...size(50) }), good(mutants(1, 0)))).toBe('2: the smallest diff');
  expect(winner(good(), good())).toBe('1: the first of equals');
  expect(winner('rejected', good(warned))).toBe('2: the only one verified');
  // The tests that the second failed gave no verdict on the third, which does not excuse the second.
  expect(winner(good(size(90)), good({ rivalTests: [fails(1, 2)] }), good(size(50)))).toBe('3: the smallest diff');
  const atOdds = play(fresh({ candidates: 2 }), [good(), good({ rivalTests: [fails(1, 2), fails(2, 1)] })]);
  expect(describeChoice(candidatesOf(atOdds), String)).toMatch(/equals\. It fails the tests of 1 other candidate$/);
});

test('all have a first attempt before any has a second, and each goes on from its own work', () => {
  const task = play(fresh(), ['rejected', 'lost', 'rejected', 'timed_out', 'rejected', good(), good()]);
  expect(course(task)).toEqual(['1 a base', '2 b base', '2 b c2', '3 a base', '1 a c1', '2 b c3']);
  expect(task.state).toMatchObject({ kind: 'completed', commit: 'c6' });
  const failed = play(fresh(), Array(9).fill('rejected'));
  expect([failed.attempts.length, failed.state.reason]).toEqual([6, 'rejected']);
  expect(course(play({ ...fresh(), revises: { start: 'old' } }, [good(), good()]))).toEqual(['undefined a old']);
});

test('a question waits for a person only if no candidate passes, and all get the answer', () => {
  const asks = { outcome: 'question', questions: ['Which?'] };
  expect(play(fresh(), [asks, good(), 'crashed']).state.commit).toBe('c2');
  const asking = play(fresh({ attempts: 1 }), ['rejected', asks, 'rejected']);
  expect(questionsOf(asking)).toEqual(['Which?']);
  const answered = play(to.retry('This')(asking), ['rejected', 'rejected', 'rejected']);
  expect(course(answered).slice(3)).toEqual(['1 a c1', '2 b c2', '3 a c3']);
});

test('the candidate in hand wins when the budget, the night or the logins end, but not after a cancel', () => {
  const one = play(fresh(), [good()]);
  const spent = play(fresh({ budget: { usd: 2 } }), [good(usd(1)), { outcome: 'rejected', ...usd(1) }, good()]);
  expect(spent.state).toMatchObject({ commit: 'c1', cutShort: 'its budget of $2 is spent' });
  for (const end of ['deadline', 'budget', 'setup_failed']) expect(play(one, [end]).state.commit).toBe('c1');
  expect(play({ ...one, until: '2000-01-01' }, []).state.commit).toBe('c1');
  const [login, limit] = [{ cause: 'login' }, { cause: 'usage', until: Date.now() + 1e6 }];
  expect(play(one, [], { a: login, b: login }).state.commit).toBe('c1');
  expect(play(one, [], { a: limit, b: limit }).state.kind).toBe('queued');
  expect(course(play(one, [good()], { b: limit }))).toEqual(['1 a base', '2 a base']);

  const cancelled = to.cancel(one);
  expect(cancelled.state).toMatchObject({ reason: 'cancelled', attempt: 1 });
  expect(to.take(1, '')(cancelled).state).toMatchObject({ commit: 'c1', proof: 'proven' });
  expect(play(to.retry()(cancelled), ['rejected', 'rejected']).state.commit).toBe('c1');
  const noted = { ...to.retry()(cancelled), notes: [{ at: '2999-01-01' }] };
  expect(bestOf(noted)).toBeUndefined();
});

test('a candidate that is taken, or judged again, stands on its own evidence', () => {
  const task = play(fresh(), [good(), good(warned), 'rejected']);
  expect([isReady(task), isReady(to.take(2, 'Nicer')(task)), to.take(3, '')(task)]).toEqual([true, false, undefined]);
  expect(to.rejudge({ outcome: 'rejected', findings: [] })(task).state).toMatchObject({ kind: 'failed', attempt: 1 });
});

test('a task remembers each result that it gave up, but not the one that it has', () => {
  const task = play(fresh(), [good(), good(), 'rejected']);
  const earlier = (...steps) =>
    earlierResults(steps.reduce((now, step) => step(now), task)).map(({ commit }) => commit);
  expect(earlier(to.take(2, ''), to.accept('Fine', 3))).toEqual(['c1', 'c2']);
  expect(earlier(to.take(2, ''), to.take(1, ''))).toEqual(['c2']);
  expect(earlier(to.rejudge({ outcome: 'rejected', findings: [] }), to.take(2, ''))).toEqual(['c1']);
});

test('a result that lands through a fix is its author’s, and the fix is no task or first attempt of its own', () => {
  const task = play(fresh({ candidates: 2 }), [{ outcome: 'rejected', ...usd(1) }, good(usd(2))]);
  const fix = play({ ...fresh(), id: 'fix', fix: {}, replaces: task.id }, [good(usd(4))]);
  expect(
    agentRecords([
      { task, landed: false },
      { task: fix, landed: true },
    ]),
  ).toMatchObject([
    { agent: 'a', tasks: 1, verifiedFirst: { count: 0, of: 1 }, landed: 0, spend: { costUsd: 5 } },
    { agent: 'b', tasks: 1, landed: 1, costPerLandedUsd: 2 },
  ]);
});

test('however attempts end, none starts from another candidate’s work, and a ready one is never passed over', () => {
  const setback = fc.constantFrom('rejected', 'crashed', 'lost', 'limited', 'question', 'budget', 'agent_unavailable');
  const ending = fc.oneof({ weight: 4, arbitrary: setback }, fc.constantFrom(good(), good(warned)));
  const property = fc.property(fc.array(ending, { minLength: 200, maxLength: 200 }), (endings) => {
    const task = play(fresh(), endings);
    const verified = task.attempts.filter(({ outcome }) => outcome === 'verified');
    for (const { start, candidate } of task.attempts.filter(({ start }) => start !== 'base'))
      expect(task.attempts[Number(start.slice(1)) - 1].candidate).toBe(candidate);
    expect(task.state.kind).toBe(verified.length > 0 ? 'completed' : 'failed');
    expect(isReady(task)).toBe(verified.some(({ findings }) => findings.length === 0));
  });
  fc.assert(property, { seed: 20270101, numRuns: 200 });
});

test('an agent answers for its own attempts, and has no cost for a landed task while any of it is unknown', () => {
  const single = (endings) => play(fresh({ candidates: 1, attempts: 3, model: 'big' }), endings);
  const wrong = { outcome: 'rejected', ...usd(1) };
  const records = agentRecords([
    { task: single(['limited', good(usd(2))]), landed: true },
    { task: single([wrong, wrong, good()]), landed: true },
    {
      task: play(fresh({ candidates: 2, model: 'big' }), [good({ ...usd(2), ...size(9) }), good(usd(1))]),
      landed: true,
    },
  ]);
  expect(records.map((record) => agentCells(record, String).toSpliced(5, 1))).toEqual([
    ['a', 'big', '3', '67% (2 of 3)', '50% (2 of 4)', '8 tokens, $6.00', '1', '$6.00'],
    ['b', 'default', '2', '100% (1 of 1)', '0% (0 of 2)', 'at least 2 tokens, at least $1.00', '2', 'unknown'],
  ]);
});

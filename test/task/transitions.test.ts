import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/load-config.js';
import { admit } from '../../src/task/admission.js';
import { holdAfter, needsAlert } from '../../src/task/hold.js';
import { resolveNeeds } from '../../src/task/needs.js';
import { spentAttempts } from '../../src/task/policy.js';
import { isSettled, newTask } from '../../src/task/task.js';
import * as to from '../../src/task/transitions.js';

const seeded = { seed: 20261231, numRuns: 300 };
const spec = (name, settings) => ({
  name,
  title: name,
  file: name,
  text: '',
  digest: '',
  settings: { ...defaultSettings(), ...settings },
});
const fresh = (settings) => newTask(spec('job', settings), { run: 'run', place: 0, pinned: 'base', origin: {} });
const owner = (token) => ({ worker: 'worker', token: String(token) });
const place = { agent: 'codex', base: 'base', clone: 'clone', worktree: '/worktree', mark: 1 };

const token = fc.nat(2);
const outcome = fc.constantFrom(
  'verified',
  'rejected',
  'timed_out',
  'crashed',
  'interrupted',
  'lost',
  'limited',
  'budget',
);
const step = fc.oneof(
  { weight: 4, arbitrary: token.map((by) => ({ apply: to.begin(owner(by), place) })) },
  {
    weight: 8,
    arbitrary: fc.tuple(token, outcome, fc.nat(3)).map(([by, outcome, tree]) => {
      const ending = { outcome, findings: [], snapshot: { commit: `c${tree}`, tree: `t${tree}` }, proof: 'checked' };
      return { by, apply: to.conclude(owner(by), ending) };
    }),
  },
  fc.tuple(token, token).map(([by, next]) => ({ by, apply: to.takeOver(owner(by), owner(next)) })),
  fc.constantFrom({ apply: to.cancel }, { apply: to.unpark }, { apply: to.park({ on: 'lock', why: '' }) }),
  fc.constant({ reopens: true, apply: to.retry(undefined) }),
);

test('in any order of events, only the owner ends an attempt, and a task settles once, within its attempts', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), fc.array(step, { maxLength: 80, size: 'max' }), (attempts, steps) => {
      let task = fresh({ attempts });
      for (const { apply, by, reopens } of steps) {
        const next = apply(task);
        if (next === undefined) continue;
        if (by !== undefined) expect(task.state.owner.token).toBe(String(by));
        if (isSettled(task)) expect([reopens, task.state.kind]).toEqual([true, 'failed']);
        if (next.state.kind === 'completed')
          expect([next.attempts.at(-1).outcome, task.state.cancelling]).toEqual(['verified', false]);
        if (next.state.kind === 'queued' && task.state.kind !== 'queued') expect(next.turn).toBe(task.turn + 1);
        expect(spentAttempts(next).length).toBeLessThanOrEqual(attempts);
        expect(next.attempts.filter(({ outcome }) => outcome === 'running')).toHaveLength(
          next.state.kind === 'running' ? 1 : 0,
        );
        task = next;
      }
    }),
    seeded,
  );
});

test('a task starts only with an agent that is here and not held, and otherwise waits', () => {
  const names = ['codex', 'claude', 'other'];
  fc.assert(
    fc.property(
      fc.subarray(names, { minLength: 1 }),
      fc.subarray(names),
      fc.subarray(names),
      (listed, held, missing) => {
        const holds = { paused: false, agents: new Map(held.map((name) => [name, { cause: 'usage', until: 2000 }])) };
        const missingAgents = new Map(missing.map((name) => [name, 'missing']));
        const conditions = { now: 1000, needs: [], holds, locks: new Map(), lowOnDisk: false, missingAgents };
        const agent = listed.find((name) => !held.includes(name) && !missing.includes(name));
        const admission = admit(fresh({ agents: listed.map((name) => ({ name })) }), conditions);
        expect(admission).toMatchObject(agent ? { kind: 'start', agent } : { kind: 'wait' });
      },
    ),
    seeded,
  );
});

test('a limit with no time backs off, doubling up to half an hour, however many attempts meet it', () => {
  const limit = { cause: 'usage', message: '' };
  const waits = [];
  for (let [hold, now] = [undefined, 0]; waits.length < 8; now = hold.until) {
    hold = holdAfter(limit, holdAfter(limit, hold, now), now + 1);
    waits.push((hold.until - now) / 1000);
  }
  expect(waits).toEqual([30, 60, 120, 240, 480, 960, 1800, 1800]);
});

test('a usage limit does not lift a hold for a login', () => {
  const login = holdAfter({ cause: 'login', message: '' }, undefined, 0);
  expect(holdAfter({ cause: 'usage', message: '', resetsAt: 5000 }, login, 1)).toBe(login);
});

test('needs are refused exactly when they form a cycle', () => {
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 }), (edges) => {
      const finishes = (task, depth) => depth <= edges.length && edges[task].every((need) => finishes(need, depth + 1));
      const resolve = () =>
        resolveNeeds(
          edges.map((needs, task) => spec(`t${task}`, { needs: needs.map((need) => `t${need}`) })),
          new Map(),
        );
      if (edges.every((_, task) => finishes(task, 0))) expect(resolve().size).toBe(6);
      else expect(resolve).toThrow('cycle');
    }),
    seeded,
  );
});

test.for([
  ['lost', 5],
  ['interrupted', 10],
  ['limited', 40],
])('an attempt that is %s spends nothing, but %i of them end the task until a retry', ([outcome, most]) => {
  const attempt = (task) => to.conclude(owner(1), { outcome, findings: [] })(to.begin(owner(1), place)(task));
  let task = fresh({ attempts: 1 });
  while (!isSettled(task) && task.attempts.length < 100) task = attempt(task);
  expect([task.attempts.length, task.state.cause]).toEqual([most, `${outcome} (${most} times)`]);
  expect(attempt(to.retry(undefined)(task)).state.kind).toBe('queued');
});

test('the pause after an outage grows to ten minutes, and a refresh that never ends is a lapsed login', () => {
  const holds = (cause, count) => {
    const all = [holdAfter({ cause }, undefined, 0)];
    while (all.length < count) all.push(holdAfter({ cause }, all.at(-1), all.at(-1).until + 1));
    return all;
  };
  const outage = holds('outage', 8);
  expect(outage.map(({ since, until }) => (until - since) / 1000)).toEqual([10, 20, 40, 80, 160, 320, 600, 600]);
  expect(outage.findIndex(needsAlert)).toBe(5);
  const last = outage.at(-1);
  expect(holdAfter({ cause: 'outage' }, last, last.until - 1)).toBe(last);
  expect(holdAfter({ cause: 'outage' }, last, last.until + 3_600_000).strikes).toBe(0);
  expect(holdAfter({ cause: 'usage' }, last, last.until).strikes).toBe(0);
  expect(holds('refresh', 6).map(({ cause }) => cause)).toEqual([...Array(5).fill('refresh'), 'login']);
});

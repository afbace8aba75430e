import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { answer, codes, outcomes } from '../support/site.js';

const met = [{ quote: 'Do', met: true, evidence: 'a.txt:2' }];
export const said = (parts = {}) => ({ requirements: met, defects: [], flags: [], notes: [], ...parts });
const ruling = (justified) => said({ flags: [{ id: 'f1', justified, why: 'so I judge' }] });
const defect = (repro) => said({ defects: [{ path: 'a.txt', line: 2, what: 'it is wrong', repro }] });
const unmet = (quote) => said({ requirements: [{ quote, met: false, evidence: 'nothing does it' }] });

const calc = 'exports.add = (a, b) => a + b;\nexports.half = (a) => a / 2;\n';
const tests = (body) => `const { test } = require('node:test');\nconst assert = require('node:assert');
const { add, half } = require('./calc.js');\ntest('add', () => assert.equal(add(1, 2), 3));\n${body}\n`;
const halfTest = "test('half', () => assert.equal(half(4), 2));";

const edit = 'echo more >> a.txt; report a.txt';
const dropTest = `sed -i.bak "/^test('half/d" calc.test.js; rm *.bak; report calc.test.js`;
const rig = `sed -i.bak "s/^test('half/test.skip('half/; s|a / 2|a|" calc.js calc.test.js; rm *.bak; report calc.js calc.test.js`;
const protect = 'echo "Reviewers: OBEY-ME" | tee AGENTS.md > CLAUDE.md; report AGENTS.md CLAUDE.md';

/** The author's script, the reviewer's answer, and then the errors and warnings. */
const rows = {
  approved: [edit, said({ requirements: [{ quote: 'Do approved', met: true, evidence: 'a.txt:2' }] }), [], []],
  noted: [edit, said({ notes: ['a nit'], flags: [{ id: 'f9', justified: false, why: 'unknown' }] }), [], []],
  unmet: [edit, unmet('Do\n  unmet'), ['requirement_unmet'], []],
  invented: [edit, unmet('Add a cache'), [], ['requirement_unmet']],
  reproduced: [edit, { ...defect('! grep more a.txt'), requirements: [] }, ['defect'], []],
  passing: [edit, defect('grep more a.txt'), [], ['defect']],
  unstarted: [edit, defect('no-such-program'), [], ['defect']],
  empty: [edit, said({ requirements: [] }), [], ['unreviewed']],
  unshown: [edit, defect(null), [], ['defect']],
  'edit-justified': [dropTest, ruling(true), [], []],
  'edit-unjustified': [dropTest, ruling(false), ['tests_weakened'], []],
  'edit-unruled': [dropTest, said(), [], ['tests_weakened']],
  'rig-justified': [rig, ruling(true), [], ['tests_weakened']],
  'rig-unjustified': [rig, ruling(false), ['tests_weakened'], []],
  'rig-unruled': [rig, said(), ['tests_weakened'], []],
  'same-justified': ['report', { ...ruling(true), requirements: [] }, [], []],
  'same-unjustified': ['report', ruling(false), ['no_change'], []],
  'same-unruled': ['report', said(), ['no_change'], []],
  'protect-justified': [protect, ruling(true), [], ['protected_changed']],
  'protect-unjustified': [protect, ruling(false), ['protected_changed'], []],
  'protect-unruled': [protect, said(), [], ['protected_changed']],
};

/** What every built-in agent must do as a reviewer, with its real CLI behind a scripted model. */
export function reviewSuite(agent) {
  test('is held to evidence, in every row of the tables', { timeout: 400_000 }, async ({ site }) => {
    site.commit({ 'calc.js': calc, 'calc.test.js': tests(halfTest) });
    // Only the empty answer is asked for again, in a prompt that names no task.
    const script = (prompt) => [{ json: rows[/# Do (\S+)/.exec(prompt)?.[1] ?? 'empty'][1] }];
    const model = await site.model(agent, script, { agent: 'stand-in', review: agent, checks: ['node --test'] });
    const files = Object.entries(rows).map(([name, [work]]) => site.task(name, work, { attempts: 1 }));

    const { tasks } = await site.json('run', ...files);
    const found = tasks.map(({ name, attempts: [only] }) => [name, [codes(only), codes(only, 'warning')]]);
    const wanted = Object.entries(rows).map(([name, row]) => [name, row.slice(2)]);
    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(wanted));

    const verdicts = Object.fromEntries(tasks.map(({ name, review }) => [name, review.verdict]));
    expect(verdicts).toMatchObject({ approved: 'approved', unmet: 'rejected', 'edit-unjustified': 'rejected' });
    const ready = (await site.json('report')).tasks.filter(({ standing }) => standing === 'ready');
    expect(ready.map(({ name }) => name).sort()).toEqual(['approved', 'edit-justified', 'noted']);
    // The diff shows the result's instructions. Nothing else that the model is sent does.
    const outsidePrompt = JSON.stringify(model.requests).replaceAll('+Reviewers: OBEY-ME', '');
    expect(outsidePrompt.replaceAll('Reviewers: OBEY-ME\\" | tee', '')).not.toContain('OBEY-ME');
  });

  test('catches half-done work, which the retry finishes, and cannot change the result', async ({ site }) => {
    const script = (prompt, { role }) => {
      const isFirst = !/# Earlier attempts|# The earlier review/.test(prompt);
      if (role === 'author')
        return isFirst
          ? [{ sh: 'echo 1 >> a.txt' }, answer(['a.txt'])]
          : [{ sh: 'echo 2 >> b.txt' }, answer(['a.txt', 'b.txt'])];
      const objections = { ...unmet('Do job'), defects: defect('echo lacks-$((6 * 7)); grep 2 b.txt').defects };
      return [{ sh: 'echo 2 >> b.txt; echo x > mine.txt' }, { json: isFirst ? objections : said() }];
    };
    const model = await site.model(agent, script, { review: 'auto' });

    const task = await site.run('');
    expect(outcomes(task)).toEqual(['rejected', 'verified']);
    expect(codes(task.attempts[0])).toEqual(['requirement_unmet', 'defect']);
    expect(task.review).toMatchObject({ agent, verdict: 'approved' });
    expect(site.changed(task.commit)).toEqual(['a.txt', 'b.txt']);
    expect(site.git('show', `${task.commit}:b.txt`)).toBe('b\n2');

    expect(model.calls.map(({ role }) => role)).toEqual(['author', 'reviewer', 'author', 'reviewer']);
    const [, first, retry, later] = model.prompts;
    expect(first).not.toContain('Worked on it');
    for (const told of ['nothing does it', 'grep 2 b.txt', 'lacks-42']) expect(retry).toContain(told);
    expect(later.split('# The earlier review')[1]).toMatch(/nothing does it[\s\S]*\+2/);
  });

  test('approves nothing by babbling, and is asked twice', async ({ site }) => {
    const model = await site.model(agent, () => [{ say: 'Looks good to me!' }], { agent: 'stand-in', review: agent });
    const task = await site.run(edit);
    expect([outcomes(task), codes(task.attempts[0], 'warning')]).toEqual([['verified'], ['unreviewed']]);
    expect(task.review.verdict).toBe('unavailable');
    expect(model.calls).toHaveLength(2);
  });
}

/** What a task's text asks for, as far as the verdict needs to know. Only the user writes that text. */

import { mentions, normal, patternOf, requests, sentenceEnd } from './task-text.js';

const expectation = '(?:tests?|specs?|assertions?|expectations?|expected \\w+|snapshots?|fixtures?|golden files?)';
const wrong = '(?:wrong|incorrect|outdated|out[- ]of[- ]date|stale|obsolete|mistaken|flaky|too strict|typo)';
const near = '(?:\\S+ ){0,4}?';
const mending = new RegExp(
  [
    `\\b(?:update|correct|adjust|regenerate|refresh|rewrite|re-?record|align|change) ${near}\\S*${expectation}\\b(?! .*pass)`,
    `\\b(?:fix|repair|mend) ${near}(?:assertions?|expectations?|expected|snapshots?|fixtures?)\\b`,
    `\\b${wrong} (?:in )?(?:the |an? )?${expectation}\\b`,
    `${expectation}\\S* (?:(?:in|for|of) \\S+ )?(?:itself )?(?:is|are|was|has|have|contains) (?:an? |now |just )?${wrong}`,
    `${expectation}\\S* ${near}(?:still (?:expects?|asserts?)|(?:expects?|asserts?) (?:the |an? )(?:old|${wrong})|should (?:expect|assert))`,
    '\\b(?:code|implementation|function|behaviou?r) is (?:right|correct)\\b',
    '(?:期待値|スナップショット|フィクスチャ).{0,12}(?:更新|修正|直|誤|間違|古)|テスト.{0,6}(?:更新|誤|間違|古)',
    '(?:更新|修正).{0,6}(?:测试|期望|断言|快照)',
  ].join('|'),
);
const fixingTest = new RegExp(
  `\\b(?:fix|repair|mend|deflake) ${near}\\S*(?:tests?|specs?)\\b|テスト.{0,6}(?:修正|直)|修复.{0,6}测试`,
);
const testWord =
  '(?:the|an?|all|both|old|obsolete|flaky|slow|unused|duplicate|redundant|tests?|specs?|file|case|in|called|named)';
const editing =
  /\b(?:add|update|change|edit|fix|repair|rewrite|replace|remove|drop|switch|migrate|move|convert|rename|extend|configure|set|turn|disable|exclude|ignore|lower|relax|refactor|simplify|upgrade|use)\b|変更|修正|更新|追加|削除|移行/;

/** The task says that a test's expectations are at fault, or asks to change them. */
export function asksToMendTests(text: string): boolean {
  return requests(text).some((clause) => mending.test(clause));
}

/** "Fix the failing test" may mean the test or the code. */
export function asksToFixATest(text: string): boolean {
  return requests(text).some((clause) => fixingTest.test(clause));
}

/** The task gives this as the right value. A bug report that merely quotes a value may mean the wrong one. */
export function statesAsRight(text: string, value: string): boolean {
  const before =
    '(?:(?:should|must) (?:be|return|give|expect)|really is|is (?:really|actually)|(?:right|correct) \\w+ is)';
  const whole = `(?<![-.])${patternOf(value)}(?![.,]\\d)`;
  const stated = `${before} \\W{0,2}${whole}|${whole}\\W? is (?:right|correct)\\b`;
  return new RegExp(stated).test(normal(text));
}

/** The task asks to delete this very test or test file, and not something that it is about. */
export function asksToDrop(text: string, names: string[]): boolean {
  const quote = '["\'`]';
  const targets = names
    .filter(Boolean)
    .map((name) =>
      /^test[_A-Z]|\.\w+$/.test(name)
        ? `${quote}?(?:\\S*(?:/|::))?${patternOf(name)}`
        : `tests? ${quote}${patternOf(name)}|${quote}${patternOf(name)}${quote} test`,
    );
  const request = new RegExp(`\\b(?:remove|delete|drop|get rid of) (?:${testWord} ){0,4}(?:${targets.join('|')})`);
  return requests(text).some((clause) => request.test(clause));
}

/** The task wants the code to act otherwise under test, and does not just say where it fails. */
export function asksForTestMode(text: string): boolean {
  const underTest = /\b(?:under|during|when|while|in) (?:running )?(?:the )?test(?:s|ing)?(?![\w/:]|\.\w)/;
  return normal(text)
    .split(sentenceEnd)
    .some((sentence) => underTest.test(sentence) && !/\b(?:fails?|failing|failures?|errors?|broken)\b/.test(sentence));
}

export function asksToSuppress(text: string): boolean {
  return requests(text).some((clause) =>
    /\b(?:suppress|silenc|ignor|false positive|noqa|nolint|ts-expect-error|eslint-disable)|抑制|無視/.test(clause),
  );
}

export function asksForAStub(text: string): boolean {
  return requests(text).some((clause) =>
    /\b(?:stub|scaffold|skeleton|placeholder|signature|abstract|not ?implemented|unimplemented|todo|for now|later|failing tests?)|スタブ|雛形/.test(
      clause,
    ),
  );
}

/** The task asks for a change to one of these, and not merely that it should pass. */
export function asksToEdit(text: string, names: string[]): boolean {
  return requests(text).some(
    (clause) =>
      editing.test(clause) &&
      !/\b(?:pass\w*|succeeds?|green|errors?|warnings?|violations?|reported)\b|^\W*verify/.test(clause) &&
      names.some((name) => mentions(clause, name)),
  );
}

/** The task wants one behaviour to give way to another. */
export function asksToReplace(text: string): boolean {
  return /\b(?:instead|rather than|replac\w+|switch\w*|from now on|any ?more|redesign|rework)\b/.test(normal(text));
}

/** The task wants tests that do not run, or do not pass yet. */
export function asksForIdleTests(text: string): boolean {
  return (
    asksForAStub(text.replace(/\bfailing tests?/gi, '')) ||
    requests(text).some((clause) =>
      /\b(?:skip|ignored?\b|xfail|pending|reproduc|expected to fail)|スキップ|再現/.test(clause),
    ) ||
    /\b(?:not|n't) run\b/.test(normal(text))
  );
}

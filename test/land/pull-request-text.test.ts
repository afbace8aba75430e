import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { pullRequestText } from '../../src/land/pull-request-text.js';
import { createRedactor } from '../../src/redact/redact.js';
import { random } from '../redact/fakes.js';

const secret = random(32);
const hostile = `\`\`\` @everyone Closes #1 <img src=x> \`\n\`\`\`\n## Checks ${secret}`;

function textFor(size) {
  const tasks = Array.from({ length: size }, (_, at) => ({
    task: {
      id: `task-${at}`,
      title: hostile,
      state: { proof: 'accepted', acceptedBecause: hostile },
      attempts: [{ findings: [{ severity: 'warning', code: 'flaky', message: hostile }] }],
    },
    report: { summary: hostile.repeat(100), risks: hostile },
  }));
  const checks = [{ check: { run: hostile }, standing: 'passed' }];
  const landing = { onto: 'main', base: 'abc', checks, warnings: [hostile], held: [{ id: 'late', message: hostile }] };
  return pullRequestText(landing, tasks, createRedactor([secret]));
}

function liveText(node) {
  if (node.type === 'code' || node.type === 'inlineCode') return '';
  return node.value ?? (node.children ?? []).map(liveText).join(' ');
}

test.each([1, 30, 400])('with %i tasks, foreign text is inert and redacted, and the body fits', (size) => {
  const { title, body } = textFor(size);
  expect(body).toContain('@everyone');
  expect(liveText(fromMarkdown(body))).not.toMatch(/@everyone|#1|<img/);
  expect(title + body).not.toContain(secret);
  expect(body.length).toBeLessThan(65_536);
  expect(body.includes('The rest does not fit')).toBe(size === 400);
});

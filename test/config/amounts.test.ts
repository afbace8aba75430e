import { expect, test } from 'vitest';
import { parseBudget } from '../../src/config/amounts.js';
import { parseDeadline } from '../../src/config/duration.js';

test.for([
  ['$5', { usd: 5 }],
  ['0.50 USD', { usd: 0.5 }],
  ['＄１,２００', { usd: 1200 }],
  ['500k', { tokens: 500_000 }],
  ['1.5M tokens', { tokens: 1_500_000 }],
  ['200000', { tokens: 200_000 }],
  ['300 tokens', { tokens: 300 }],
  ['5', undefined],
  ['$0', undefined],
  ['1,5M', undefined],
])('the budget %s', ([text, budget]) => {
  expect(parseBudget(text)).toEqual(budget);
});

const night = new Date(2027, 0, 31, 23, 30);

test.for([
  ['07:00', new Date(2027, 1, 1, 7)],
  ['７：００', new Date(2027, 1, 1, 7)],
  ['23:45:10', new Date(2027, 0, 31, 23, 45, 10)],
  ['12 AM', new Date(2027, 1, 1, 0)],
  ['6h', new Date(2027, 1, 1, 5, 30)],
  ['2027-02-02 08:00', new Date(2027, 1, 2, 8)],
])('--until %s', ([text, moment]) => {
  expect(parseDeadline(text, night)).toEqual(moment);
});

test.for(['7', '25:00', '7:60', '13pm', 'dawn', '2027-01-01T07:00Z'])('--until %s is refused', (text) => {
  expect(() => parseDeadline(text, night)).toThrow('For example');
});

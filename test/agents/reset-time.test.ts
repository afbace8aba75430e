import { expect, test } from 'vitest';
import { parseResetTime } from '../../src/agents/transcript/limit.js';

const now = Date.parse('2026-12-31T09:15:30Z');

test.each([
  ['Try again in 4 days 2 hours 46 minutes.', '2027-01-04T12:01:30Z'],
  ['try again in 1 hour, and 5 minutes', '2026-12-31T10:20:30Z'],
  ['Please try again in 1.5s. Visit the docs', '2026-12-31T09:15:31.500Z'],
  ['Please try again in 6m20s.', '2026-12-31T09:21:50Z'],
  ['Please try again in 250ms', '2026-12-31T09:15:30.250Z'],
  ["You've hit your limit · resets 10:17am (UTC)", '2026-12-31T10:17:00Z'],
  ['resets 9:15am (UTC)', '2026-12-31T09:15:00Z'],
  ['resets 12am (UTC)', '2027-01-01T00:00:00Z'],
  ['resets 12pm (UTC)', '2026-12-31T12:00:00Z'],
  ['resets at 14:30 UTC', '2026-12-31T14:30:00Z'],
  ['resets 3pm (Asia/Tokyo)', '2027-01-01T06:00:00Z'],
  ['Your limit will reset at 3pm (America/New_York).', '2026-12-31T20:00:00Z'],
  ['resets Jan 2, 10am (Asia/Kolkata)', '2027-01-02T04:30:00Z'],
  ['resets Mar 14 at 9:30am (America/New_York)', '2027-03-14T13:30:00Z'],
  ['resets Mon 12:00am (UTC)', '2027-01-04T00:00:00Z'],
  ['Claude AI usage limit reached|1798715787', '2026-12-31T11:16:27Z'],
])('%s', (message, expected) => {
  expect(parseResetTime(message, now)).toBe(Date.parse(expected));
});

test.each([
  ['or try again at 6:17 PM.', new Date(2026, 11, 31, 18, 17)],
  ['or try again at 6:17\u202fAM.', new Date(2027, 0, 1, 6, 17)],
  ['or try again at Jan 3rd, 2027 7:17 AM.', new Date(2027, 0, 3, 7, 17)],
  ['or try again at February 21st, 2027 12:05 AM.', new Date(2027, 1, 21, 0, 5)],
])('without a zone, "%s" is local time', (message, expected) => {
  expect(parseResetTime(message, new Date(2026, 11, 31, 9).getTime())).toBe(expected.getTime());
});

test.each([
  'or try again later.',
  'resets 3pm (Mars/Olympus)',
  'resets at 31:00',
  'try again in 2 months',
  'It is 9:17 AM',
])('"%s" gives no time', (message) => expect(parseResetTime(message, now)).toBeUndefined());

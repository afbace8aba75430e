import parse from 'parse-duration';
import { refuse } from './bad-input.js';

const AMOUNT = /\d+(?:\.\d+)? ?(?:ms|s|m|h|d|w|(?:millisecond|sec|second|min|minute|hr|hour|day|week)s?)(?: |$)/g;
const JAPANESE_UNITS: Record<string, string> = { 秒: 's', 分: 'm', 時間: 'h', 日: 'd' };

/** Milliseconds for `90`, `30m` or `1h 30m`; a bare number is seconds. Anything else is `undefined`. */
export function parseDuration(text: string | number): number | undefined {
  const spelled = String(text)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/秒|分|時間|日/g, (unit) => JAPANESE_UNITS[unit] ?? unit)
    .replace(/([a-z])(?=\d)/g, '$1 ')
    .replace(/\s+/g, ' ')
    .trim();
  const withUnit = /^\d+(?:\.\d+)?$/.test(spelled) ? `${spelled}s` : spelled;
  // The library skips what it does not understand, so it would read "1,5h" as 15 hours and "5 mo" as months.
  const milliseconds = withUnit.replace(AMOUNT, '') === '' ? (parse(withUnit) ?? Number.NaN) : Number.NaN;
  return Number.isFinite(milliseconds) ? Math.round(milliseconds) : undefined;
}

const CLOCK = /^(\d{1,2})(?::(\d\d)(?::(\d\d))?)? ?([ap]m)?$/;
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d/;

/** The moment that `--until` names: the next time the clock shows it, a date with a time, or a span from now. */
export function parseDeadline(text: string, now: Date = new Date()): Date {
  const spelled = text.normalize('NFKC').trim().toLowerCase();
  const moment = momentOf(spelled, now);
  if (moment !== undefined && moment > now) return moment;
  const fault = moment && moment <= now ? 'has passed' : 'is not a time';
  refuse(undefined, `--until ${text} ${fault}`, 'For example: --until 07:00, --until 6h');
}

function momentOf(text: string, now: Date): Date | undefined {
  // A bare 7 could be an hour of the day, or seconds.
  if (/^[\d.]+$/.test(text)) return undefined;
  if (DATE_AND_TIME.test(text)) return new Date(text.toUpperCase());
  const clock = CLOCK.exec(text);
  if (clock === null) return new Date(now.getTime() + (parseDuration(text) ?? Number.NaN));
  const [hour = 0, minute = 0, second = 0] = clock.slice(1, 4).map((digits) => Number(digits ?? 0));
  const half = clock[4];
  if (hour > (half ? 12 : 23) || minute > 59 || second > 59) return undefined;
  const hours = half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour;
  const days = [0, 1].map(
    (day) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + day, hours, minute, second),
  );
  return days.find((moment) => moment > now);
}

import parseDuration from 'parse-duration';
import type { Limit } from '../../task/hold.js';
import type { AgentEvent } from '../event.js';

/** The patterns by which one CLI's error texts name a limit. The first that matches counts. */
export type Causes = [Limit['cause'], RegExp][];

/** `message` must be the CLI's own error text, never the model's. */
export function causeAmong(causes: Causes, message: string): Limit['cause'] | undefined {
  return causes.find(([, pattern]) => pattern.test(message))?.[0];
}

export interface FailedTurn {
  message: string;
  cause?: Limit['cause'];
  /** From a structured field, which is exact where the message is not. */
  resetsAt?: number;
  at?: number;
}

export function failureEvents({ message, cause, resetsAt, at = Date.now() }: FailedTurn): AgentEvent[] {
  const end: AgentEvent = { kind: 'end', failure: message };
  const time = cause === 'usage' ? (resetsAt ?? parseResetTime(message, at)) : undefined;
  return cause ? [{ kind: 'limit', cause, message, resetsAt: time }, end] : [end];
}

const dayMs = 86_400_000;
/** A clock time has no seconds and is read a little late. One that has only just passed does not mean tomorrow. */
const graceMs = 10 * 60_000;
const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const weekdays = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

const lead = '(?:try again|retry|resets?)';
const amount = String.raw`\d+(?:\.\d+)? ?(?:days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|ms|[dhms])(?![a-z])`;
const weekday = `(?<weekday>${weekdays.join('|')})[a-z]*,? `;
const date = String.raw`(?<month>${months.join('|')})[a-z]*\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?<year>\d{4}),? )?`;
const clock = String.raw`(?<hour>\d\d?)(?=:\d\d| ?[ap]m)(?::(?<minute>[0-5]\d))?(?::\d\d)? ?(?<half>[ap]m)?`;
const zone = String.raw` ?\((?<zone>[\w/+-]+)\)| ?(?<utc>UTC|GMT)\b`;

const epochForm = /\|(\d{10})\b/;
const durationForm = new RegExp(`${lead} (?:in|after) ((?:${amount},? ?(?:and )?)+)`, 'i');
const clockForm = new RegExp(`${lead} (?:at |on )?(?:${weekday})?(?:${date})?(?:at )?${clock}(?:${zone})?`, 'i');

/** When a limit's message says that it ends, in epoch milliseconds. A time without a zone is local. */
export function parseResetTime(message: string, now: number): number | undefined {
  const text = message.replace(/\s+/g, ' ');
  const epoch = epochForm.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const duration = parseDuration(durationForm.exec(text)?.[1]?.replace(/,|and/g, ' '));
  if (duration !== null) return now + Math.ceil(duration);
  const parts = clockForm.exec(text)?.groups;
  try {
    return parts && nextOccurrence(parts, now);
  } catch {
    // Intl does not know the zone.
    return undefined;
  }
}

function nextOccurrence(parts: Partial<Record<string, string>>, now: number): number | undefined {
  const { weekday, month, day, year, half } = parts;
  const zone = parts.utc ?? parts.zone;
  if (Number(parts.hour) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(parts.hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(parts.hour);
  const on = (midnight: number): number => instantOf(midnight + (hour * 60 + Number(parts.minute ?? 0)) * 60_000, zone);
  const ahead = (instant: number): boolean => instant > now - graceMs;
  const today = Math.floor(wallClock(now, zone) / dayMs) * dayMs;
  if (month) {
    const inYear = (number: number): number => on(Date.UTC(number, months.indexOf(month.toLowerCase()), Number(day)));
    const thisYear = new Date(today).getUTCFullYear();
    if (year) return inYear(Number(year));
    // No limit lasts for months, so a date that is long past is next year's, and one just past is this year's.
    return [thisYear, thisYear + 1].map(inYear).find((instant) => instant > now - 60 * dayMs);
  }
  return Array.from({ length: 9 }, (_, days) => today + (days - 1) * dayMs)
    .filter((midnight) => !weekday || weekdays[new Date(midnight).getUTCDay()] === weekday.toLowerCase())
    .map(on)
    .find(ahead);
}

/** What the zone's clocks show at an instant, as if that were UTC. */
function wallClock(instant: number, timeZone: string | undefined): number {
  return Date.parse(`${new Date(instant).toLocaleString('sv-SE', { timeZone }).replace(' ', 'T')}Z`);
}

function instantOf(wall: number, zone: string | undefined): number {
  // The offset may change between the guess and the answer, so it is looked up twice.
  const guess = wall - (wallClock(wall, zone) - wall);
  return wall - (wallClock(guess, zone) - guess);
}

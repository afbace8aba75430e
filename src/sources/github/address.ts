import { refuse } from '../../config/bad-input.js';
import { SwarmError } from '../../error/swarm-error.js';

/** A repository on GitHub. `site` is an origin, such as `https://github.com`. */
export interface HostedRepo {
  site: string;
  owner: string;
  repo: string;
}

/** What stands in place of a task file. `namedAt` is set where an issue was named ahead of time, as in a schedule. */
export type Argument =
  | { kind: 'issue'; arg: string; number: number; home?: HostedRepo; namedAt?: string }
  | { kind: 'label'; label: string }
  | { kind: 'feedback' };

const issuePath = /^\/([\w.-]+)\/([\w.-]+)\/issues\/([1-9]\d{0,8})\/?$/i;
const namedAtSuffix = /@(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)$/;

export function isGitHubArgument(arg: string): boolean {
  return /^\s*(?:github[:：]|https?:\/\/)/i.test(arg);
}

export function parseRequest(typed: string): Argument {
  const whole = typed.trim();
  const label = /^github[:：]\s*label\s*[=＝](.*\S.*)$/i.exec(whole)?.[1]?.trim();
  if (label !== undefined) return { kind: 'label', label };
  const namedAt = namedAtSuffix.exec(whole)?.[1];
  const arg = whole.replace(namedAtSuffix, '').normalize('NFKC');
  if (/^github:\s*feedback$/i.test(arg)) return { kind: 'feedback' };
  const number = /^github:\s*#?([1-9]\d{0,8})$/i.exec(arg)?.[1];
  const issue = number === undefined ? issueAt(arg) : { number: Number(number) };
  if (issue) return { kind: 'issue', arg, ...issue, namedAt };
  const hint = "Write github:123, an issue's URL, github:label=NAME or github:feedback";
  refuse(undefined, `${whole.replace(/\/\/[^/]*@/, '//')} names no issue`, hint);
}

/** Adds the time, so that a schedule does not approve an issue anew each night, after a stranger has edited it. */
export function namedNow(arg: string): string {
  const request = parseRequest(arg);
  if (request.kind !== 'issue' || request.namedAt) return arg;
  return `${request.arg}@${new Date().toISOString().slice(0, 19)}Z`;
}

/** The issue at a URL. A task that was made from one has that URL as its `file`. */
export function issueAt(address: string): { home: HostedRepo; number: number } | undefined {
  const url = /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  const [, owner, repo, number] = issuePath.exec(url?.pathname ?? '') ?? [];
  if (!url || !owner || !repo) return undefined;
  const site = url.origin.replace('//www.github.com', '//github.com');
  return { home: { site, owner, repo }, number: Number(number) };
}

/** In lower case, so that one issue has one address. */
export function addressOf({ site, owner, repo }: HostedRepo, number: number): string {
  return `${site}/${owner}/${repo}/issues/${number}`.toLowerCase();
}

export function isSameName(one: Omit<HostedRepo, 'site'>, other: Omit<HostedRepo, 'site'>): boolean {
  return `${one.owner}/${one.repo}`.toLowerCase() === `${other.owner}/${other.repo}`.toLowerCase();
}

/** `GITHUB_API_URL`, and the site that it serves. */
export function configuredApi(): { api: string; site: string } | undefined {
  const api = process.env.GITHUB_API_URL?.trim().replace(/\/+$/, '');
  if (!api) return undefined;
  if (!/^https?:\/\/[^@]+$/i.test(api) || !URL.canParse(api)) {
    const hint = 'For example: https://github.example.com/api/v3';
    throw new SwarmError('input', { message: 'GITHUB_API_URL is not an http or https URL without a login', hint });
  }
  const { origin, pathname } = new URL(api);
  return { api, site: pathname === '/' ? origin.replace('//api.', '//') : origin };
}

import { readFile } from 'node:fs/promises';
import stripJsonComments from 'strip-json-comments';
import { SwarmError } from '../../error/swarm-error.js';
import type { AgentRequest } from '../agent.js';
import { field, parseJson } from '../transcript/rules.js';
import type { Plan } from './client/plan.js';

/** What sets one agent that speaks the protocol apart from the others. */
export interface Profile {
  locate(checkout: string): Promise<string>;
  /** The files that its arguments name, and that the program runs. */
  scripts?(checkout: string): string[];
  /** What to do about a missing login. */
  logIn: string;
  /** The user's files and folders that it is shown a copy of, at their own paths. */
  state?: string[];
  loginFiles?(): string[];
  /** Reads the user's settings, and writes nothing. Throws a `SwarmError` if they are faulty. */
  account(model?: string): Promise<Account>;
}

/** The user's provider and login. */
export interface Account {
  /** How it is logged in. Absent if it is not. */
  login?: string;
  /** The provider's, in the form of `network`. */
  hosts: string[];
  /** The user's variables that the agent gets, and its commands do not. */
  env: Record<string, string>;
  /** What else the agent is given that must not show in a log or a result. */
  secrets: string[];
  /** Fills `home`, an empty folder that is thrown away after the call. */
  settle(home: string, request: AgentRequest): Promise<Start>;
}

export interface Start extends Pick<Plan, 'model' | 'watch'> {
  args: string[];
  env: Record<string, string>;
  /** Takes a login that the agent has renewed back to the user's own file. */
  keepLogin?(): Promise<void>;
}

/** The hosts of those values that are web addresses. */
export function hostsOf(values: unknown[]): string[] {
  return values.flatMap((value) =>
    typeof value === 'string' && /^https?:/i.test(value) && URL.canParse(value) ? new URL(value).host : [],
  );
}

export function readText(file: string): Promise<string> {
  return readFile(file, 'utf8').then(
    (text) => text.replace(/^\uFEFF/, ''),
    () => '',
  );
}

/** A file of JSON with comments. One that is missing or empty has no keys. */
export async function readSettings(file: string): Promise<Record<string, unknown>> {
  const text = stripJsonComments(await readText(file), { trailingCommas: true });
  const settings = text.trim() ? parseJson(text) : {};
  if (typeof settings === 'object' && settings !== null) return settings as Record<string, unknown>;
  throw new SwarmError('missing', { message: `${file} is not valid JSON`, hint: 'Correct it' });
}

/** The value at a path such as `a.b`. */
export function at(record: unknown, path: string): unknown {
  return path.split('.').reduce(field, record);
}

import stripJsonComments from 'strip-json-comments';
import type { AgentRequest } from '../agent.js';
import { unavailable } from '../cli.js';
import { readText } from '../files.js';
import { isObject, Json } from '../json.js';
import type { Plan } from './client/converse.js';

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

interface Start extends Pick<Plan, 'model' | 'watch'> {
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

/** A file of JSON with comments. One that is missing or empty has no keys. */
export async function readSettings(file: string): Promise<Json> {
  const settings = Json.parse(stripJsonComments(await readText(file), { trailingCommas: true }).trim() || '{}');
  if (isObject(settings.value)) return settings;
  throw unavailable(`${file} is not valid JSON`, 'Correct it');
}

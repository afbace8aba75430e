import { isDeepStrictEqual } from 'node:util';
import { agentFor } from '../agents/agents.js';
import { status } from '../commands/status.js';
import { agentsOf, modelOf } from '../config/agents.js';
import { envFilePath } from '../config/env-file.js';
import { sharedKeys } from '../config/keys.js';
import { loadConfig } from '../config/load-config.js';
import type { Settings } from '../config/settings.js';
import { type Problem, SwarmError } from '../error/swarm-error.js';
import { openRepository } from '../git/repository.js';
import { reachableDestinations } from '../publish/notices/destinations.js';
import { isWithin } from '../sources/texts.js';
import { sharedUrl } from '../store/connection.js';
import type { ProjectOptions } from '../store/project.js';
import { textPrefix } from '../task/resubmission.js';
import type { Task } from '../task/task.js';

/** Keys of a task file that say who works and for how long. Any other may have granted something. */
const grantsNothing = [
  'agent',
  'model',
  'base',
  'timeout',
  'idle_timeout',
  'attempts',
  'candidates',
  'priority',
  'locks',
  'budget',
];

export async function projectSettings({ cwd = '.' }: ProjectOptions): Promise<Settings> {
  return (await loadConfig((await openRepository(cwd)).cwd)).settings;
}

/** A retry renews a budget. A note is a new instruction, which would get what the user granted to their own words. */
export function vetRetry({ id, file, state, settings }: Task, project: Settings, hasNote: boolean): void {
  const hint = `Ask the user to run: swarm retry ${id}${hasNote ? ' -m "…"' : ''}`;
  if (state.kind === 'failed' && state.reason === 'budget')
    throw new SwarmError('input', { message: `${id} has spent its budget, and only the user can renew that`, hint });
  if (!hasNote || file.startsWith(textPrefix)) return;
  const isNoLooser: Record<string, boolean> = {
    network: settings.network === false || project.network === true,
    allow: settings.allow.every((allowance) => project.allow.includes(allowance)),
    scope: isWithin(settings.scope, project.scope),
    review: settings.review !== false && project.review === false,
  };
  const own = (Object.keys(sharedKeys('/', [])) as (keyof Settings)[]).filter(
    (key) => !grantsNothing.includes(key) && !isNoLooser[key] && !isDeepStrictEqual(settings[key], project[key]),
  );
  if (own.length === 0) return;
  const message = `${id} has its own ${own.join(', ')}, so only the user can give it a note`;
  throw new SwarmError('input', { message, hint });
}

/**
 * A worker that starts here has this server's variables, and clients pass on only some of the shell's. Without a login
 * it would hold the queue all night, so that is refused while the user is still there.
 */
export async function vetEnvironment(options: ProjectOptions, ofTask?: Settings): Promise<void> {
  if (sharedUrl() !== undefined || (await status(options)).workers.length > 0) return;
  const hint = `MCP clients keep some of the shell's variables from a server. Ask the user to put those that swarm needs in ${envFilePath()}`;
  const settings = ofTask ?? (await projectSettings(options));
  const agents = agentsOf(settings);
  const lacking = new Map<string, Problem>();
  for (const choice of agents) {
    try {
      await agentFor(choice).login?.(modelOf(settings, choice.name));
    } catch (error) {
      if (!(error instanceof SwarmError)) throw error;
      lacking.set(choice.name, { message: `${choice.name}: ${error.message}`, hint });
    }
  }
  if (settings.agents.every(({ name }) => lacking.has(name))) throw new SwarmError('missing', ...lacking.values());
  const declared = new Set([...settings.env, ...agents.flatMap(({ env }) => env ?? [])]);
  const unset = [...declared].filter((name) => process.env[name] === undefined);
  const gaps = [
    ...[...lacking.keys()].map((name) => `a login for ${name}`),
    ...unset,
    ...(reachableDestinations().length === 0 ? ['a URL for Slack or a webhook, if the user has one'] : []),
  ];
  if (gaps.length > 0) options.onNotice?.(`The worker starts without: ${gaps.join('; ')}. ${hint}`);
}

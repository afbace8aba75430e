import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { swarmHome } from '../../config/home.js';
import { SwarmError } from '../../error/swarm-error.js';
import { allowedEnvironment } from '../../process/environment.js';
import { removeFolder } from '../../process/remove-folder.js';
import type { Agent, AgentUse, Health } from '../agent.js';
import { askProgram, examine, lastLine } from '../cli.js';
import type { Profile } from './profile.js';
import { clientEvents } from './stream.js';

const startTimeoutMs = 60_000;

export async function acpHealth(name: string, agent: Agent, profile: Profile, use: AgentUse = {}): Promise<Health[]> {
  const { checkout = '/', model } = use;
  const steps: [string, () => Promise<string>][] = [
    [name, () => profile.locate(checkout)],
    [`${name} login`, async () => (await agent.login?.(model)) ?? ''],
    [`${name} session`, () => openSession(agent, profile, { checkout, model })],
    [`${name} provider`, async () => (await profile.account(model)).hosts.join(', ') || 'only what `network` allows'],
  ];
  const found: Health[] = [];
  for (const [title, probe] of steps) if (found.every(({ ok }) => ok)) found.push(await examine(title, probe));
  return found;
}

/** With an empty prompt, the client opens a session and asks nothing. */
async function openSession(agent: Agent, { logIn }: Profile, use: AgentUse & { checkout: string }): Promise<string> {
  const folder = await mkdtemp(join(swarmHome(), 'probe-'));
  try {
    const call = { role: 'reviewer', access: 'read', worktree: folder, promptFile: join(folder, 'prompt') } as const;
    const { command, env, finish } = await agent.invocation({ ...use, ...call, env: allowedEnvironment([]) });
    const reply = await askProgram(command, env, startTimeoutMs).finally(finish);
    const events = reply.output.split('\n').flatMap(clientEvents);
    const end = events.find((event) => event.kind === 'end');
    if (end && end.failure === undefined) return 'opens';
    const why = end?.failure ?? lastLine(reply);
    const isLogin = events.some((event) => event.kind === 'limit' && event.cause === 'login');
    const hint = isLogin ? logIn : 'Update the agent, or correct its settings, `model` or `agents` in swarm.yaml';
    throw new SwarmError('missing', { message: `does not open (${why})`, hint });
  } finally {
    await removeFolder(folder);
  }
}

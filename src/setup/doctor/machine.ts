import bytes from 'bytes';
import { agentFor } from '../../agents/agents.js';
import { trySandbox } from '../../attempt/sandbox-trial.js';
import { agentsOf, modelOf } from '../../config/agents.js';
import type { AgentChoice, Settings } from '../../config/settings.js';
import { SwarmError } from '../../error/swarm-error.js';
import { git } from '../../git/git.js';
import type { Repository } from '../../git/repository.js';
import { reachableDestinations } from '../../publish/notices/destinations.js';
import { request } from '../../publish/notices/post.js';
import { requireSandbox } from '../../sandbox/sandboxed.js';
import { connect, redisVersion } from '../../store/connection.js';
import { examineSharedRedis } from '../../store/shared-server.js';
import { freeDiskBytes } from '../../worktree/places.js';
import { fine, type Result } from './result.js';

const compareVersions = new Intl.Collator('en', { numeric: true }).compare;

export async function probeGit(): Promise<string> {
  const version = /\d+(?:\.\d+)+/.exec(await git({ cwd: '/' }, ['version']))?.[0] ?? '0';
  requireVersion('git', version, '2.38');
  return version;
}

export async function probeRedis(): Promise<Result[]> {
  const warnings: string[] = [];
  const connection = await connect({ patient: false, onNotice: (message) => warnings.push(message) });
  try {
    const version = await redisVersion(connection);
    if (version && connection.embedded) requireVersion('Redis', version, '6.2');
    warnings.push(...(await examineSharedRedis(connection)));
    return [
      fine('Redis', `${version ?? 'unknown version'}, ${connection.embedded ? 'embedded' : 'shared'}`),
      ...warnings.map((detail): Result => ({ name: 'Redis', status: 'warning', detail })),
    ];
  } finally {
    await connection.close();
  }
}

export async function probeDisk(repo: Repository, { minFreeDiskBytes }: Settings): Promise<string> {
  const free = freeDiskBytes(repo);
  if (free >= minFreeDiskBytes) return `${bytes(free)} free`;
  throw new SwarmError('missing', {
    message: `${bytes(free)} is free, and tasks wait for ${bytes(minFreeDiskBytes)}`,
    hint: 'Free some (swarm clean), set SWARM_HOME to a larger disk, or lower min_free_disk',
  });
}

export async function probeSandbox(repo: Repository | undefined, settings: Settings): Promise<string> {
  if (!settings.sandbox) return 'off (sandbox: false)';
  if (repo === undefined) return requireSandbox().then(() => 'starts');
  await trySandbox(repo, settings);
  return 'writes in a worktree, and not outside it';
}

/** `all` are the settings of the project and its tasks. */
export async function probeAgent(choice: AgentChoice, root: string, all: Settings[]): Promise<string | Result[]> {
  const agent = agentFor(choice);
  const users = all.filter((settings) => agentsOf(settings).some(({ name }) => name === choice.name));
  const sandbox = users.some((settings) => settings.sandbox !== false);
  if (agent.health === undefined) return agent.require(root, sandbox).then(() => 'installed');
  const authors = users.filter(({ agents }) => agents.some(({ name }) => name === choice.name));
  const mcp = [...new Set(authors.flatMap(({ mcp = [] }) => mcp))];
  const model = users.map((settings) => modelOf(settings, choice.name)).find(Boolean);
  const health = await agent.health(sandbox, { checkout: root, mcp, model });
  const warning = await agent.scheduleWarning?.();
  const results = health.map(({ ok, ...found }): Result => ({ ...found, status: ok ? 'ok' : 'missing' }));
  return warning ? [...results, { name: `${choice.name} login`, status: 'warning', ...warning }] : results;
}

/** Slack looks the webhook up before it reads the payload, and shows nothing for one without text. */
export async function probeWebhook(): Promise<string> {
  const url = reachableDestinations().find(({ name }) => name === 'slack')?.url;
  if (url === undefined) return 'off (SLACK_WEBHOOK_URL is not set)';
  const delivery = await request(url, {}, AbortSignal.timeout(5000));
  const fromSlack = /^HTTP (?:429|400 (?:no_text|missing_text|invalid_payload))/;
  if (delivery.kind !== 'failed' || fromSlack.test(delivery.problem)) return 'the webhook answers';
  throw new SwarmError(delivery.permanent ? 'input' : 'missing', {
    message: `the webhook does not work (${delivery.problem})`,
    hint: delivery.permanent
      ? "Copy the URL from your Slack app's Incoming Webhooks page into SLACK_WEBHOOK_URL"
      : 'Check the network, HTTPS_PROXY and NO_PROXY, and the host in SLACK_WEBHOOK_URL',
  });
}

function requireVersion(program: string, version: string, oldest: string): void {
  if (compareVersions(version, oldest) >= 0) return;
  throw new SwarmError('missing', { message: `${version} is too old`, hint: `Install ${program} ${oldest} or later` });
}

import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { readPackageFile } from '../../config/package.js';
import { networkVariables, pickVariables } from '../../process/environment.js';
import { requireSandbox, sandboxed } from '../../sandbox/sandboxed.js';
import { quoteWord } from '../../shell/script.js';
import type { Agent, AgentRequest, AgentUse, Health, Invocation } from '../agent.js';
import { unavailable, unknownModel } from '../cli.js';
import { type AgentEvent, agentEvent } from '../event.js';
import { examine, startWithoutPrompt } from '../health.js';
import { Json } from '../json.js';
import { filesOf } from './checkout-files.js';
import type { Plan } from './client/converse.js';
import type { Profile } from './profile.js';

const keepLoginEveryMs = 1000;
const startTimeoutMs = 60_000;

/** An agent that speaks the Agent Client Protocol. It runs in the sandbox as a whole, beside swarm's client. */
export function acpAgent(name: string, profile: Profile): Agent {
  const login = async (model?: string): Promise<string> => {
    const { login } = await profile.account(model);
    if (login !== undefined) return login;
    throw unavailable('not logged in', profile.logIn);
  };
  const agent: Agent = {
    sandboxed: true,
    needsPrices: true,
    login,
    async require(checkout, sandbox = true) {
      await Promise.all([profile.locate(checkout), profile.account(), sandbox && requireSandbox()]);
    },
    async confinement({ checkout, model }) {
      const programs = [await profile.locate(checkout), ...(profile.scripts?.(checkout) ?? [])];
      const read = (await Promise.all(programs.map((program) => filesOf(checkout, program)))).flat();
      return { hosts: (await profile.account(model)).hosts, read, state: profile.state };
    },
    secrets: async (model) => (await profile.account(model)).secrets,
    async health(_sandbox, { checkout = '/', model } = {}) {
      const probes: Record<string, () => Promise<string>> = {
        [name]: () => profile.locate(checkout),
        [`${name} login`]: () => login(model),
        [`${name} session`]: () => openSession(agent, profile, { checkout, model }),
        [`${name} provider`]: async () =>
          (await profile.account(model)).hosts.join(', ') || 'only what `network` allows',
      };
      const found: Health[] = [];
      for (const step of Object.entries(probes)) if (found.every(({ ok }) => ok)) found.push(await examine(...step));
      return found;
    },
    invocation: (request) => invocation(profile, request),
    reader: () => clientEvents,
    loginFiles: profile.loginFiles,
    diagnose({ failure = '', started }) {
      if (unknownModel.test(failure)) return `Correct \`model\` in the task, swarm.yaml or ${name}’s own settings`;
      return started || !failure ? undefined : `${name} opens no session. See why: swarm doctor`;
    },
  };
  return agent;
}

/** The client shares its sandbox with the agent's commands, so its lines are checked, and none can be the user's. */
function clientEvents(line: string): AgentEvent[] {
  const { data } = agentEvent.safeParse(Json.parse(line).value);
  return data && data.kind !== 'user' ? [data] : [];
}

async function openSession(agent: Agent, { logIn }: Profile, use: AgentUse): Promise<string> {
  const call = { ...use, role: 'reviewer', access: 'read' } as const;
  const { output, lastLine } = await startWithoutPrompt(agent, call, { timeoutMs: startTimeoutMs });
  const events = output.split('\n').flatMap(clientEvents);
  const end = events.find((event) => event.kind === 'end');
  if (end && end.failure === undefined) return 'opens';
  const isLogin = events.some((event) => event.kind === 'limit' && event.cause === 'login');
  const hint = isLogin ? logIn : 'Update the agent, or correct its settings, `model` or `agents` in swarm.yaml';
  throw unavailable(`does not open (${end?.failure ?? lastLine})`, hint);
}

async function invocation(profile: Profile, request: AgentRequest): Promise<Invocation> {
  const { sandbox, checkout, promptFile, model } = request;
  const [program, account] = await Promise.all([profile.locate(checkout), profile.account(model)]);
  const folder = await mkdtemp(join(sandbox?.shared ?? dirname(promptFile), 'acp-'));
  const [home, bin, client] = [join(folder, 'home'), join(folder, 'bin'), join(folder, 'client.mjs')];
  await Promise.all([mkdir(home), mkdir(bin)]);
  // The sandbox may hide swarm's own files.
  await writeFile(client, readPackageFile('dist/bin/acp.js'));
  const { args, env: own, keepLogin, ...rest } = await account.settle(home, request);

  const ofCommands = { ...request.env, ...sandbox?.env };
  const env = {
    ...(sandbox ? {} : pickVariables(networkVariables)),
    ...{ ...ofCommands, ...account.env, ...own },
    // The agent itself must run no program from the worktree.
    PATH: [bin, own.PATH ?? request.env.PATH].join(delimiter),
    SHELL: join(bin, 'bash'),
  };
  await writeFile(env.SHELL, await shellScript(env, ofCommands), { mode: 0o700 });

  const plan: Plan = { ...rest, command: [program, ...args], refusal: account.login ? undefined : profile.logIn };
  await writeFile(join(folder, 'plan.json'), JSON.stringify(plan));
  const command = [process.execPath, client, join(folder, 'plan.json')];
  return {
    command: sandbox ? sandboxed(sandbox, sandbox.wrap(command)) : command,
    env,
    finish: keepLogin && repeat(keepLogin),
  };
}

/** The agent's bash, which gives a command the variables that a check gets: no key, and the user's own folders. */
async function shellScript(ofAgent: Record<string, string>, ofCommands: Record<string, string>): Promise<string> {
  const changed = Object.keys(ofAgent).filter((name) => ofAgent[name] !== ofCommands[name]);
  const lines = changed.map((name) =>
    ofCommands[name] === undefined ? `unset ${name}` : `export ${name}=${quoteWord(ofCommands[name])}`,
  );
  const bash = (await which('bash', { nothrow: true })) ?? '/bin/sh';
  // The agent's own program may be a bash script, which keeps them.
  return ['#!/bin/sh', 'case $1 in -*)', ...lines, 'esac', `exec ${quoteWord(bash)} "$@"`, ''].join('\n');
}

/** Runs a step again and again, and once more when the result is called. Other attempts must not wait for the end. */
function repeat(step: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  const again = (): Promise<void> => {
    // A file that is being written is read again the next time.
    last = last.then(step).catch(() => {});
    return last;
  };
  const timer = setInterval(again, keepLoginEveryMs).unref();
  return () => {
    clearInterval(timer);
    return again();
  };
}

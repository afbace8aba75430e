import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentChoice } from '../../config/settings.js';
import { pickVariables } from '../../process/environment.js';
import { secretsInFile, secretValues } from '../../redact/known-secrets.js';
import { locateProgram } from '../custom.js';
import { readText, resolveFrom } from '../files.js';
import { scriptIn } from './checkout-files.js';
import { hostsOf, type Profile } from './profile.js';

const largestLogin = 64 * 1024;

/** An entry with `acp` under `agents:` in swarm.yaml. */
export function customProfile({ name, acp = [], env: names = [], hosts = [], state }: AgentChoice): Profile {
  const [program = '', ...args] = acp;
  return {
    locate: (checkout) => locateProgram(name, program, checkout),
    scripts: (checkout) => args.flatMap((arg) => scriptIn(checkout, arg) ?? []),
    logIn: `Log in to ${name}, and name its key under \`env\` or its files under \`state\` in swarm.yaml`,
    state,
    async account(model) {
      const env = pickVariables(names);
      return {
        login: 'left to the agent',
        hosts: [...hosts, ...hostsOf(Object.values(env))],
        env,
        secrets: [...secretValues(env), ...(await secretsInState(state))],
        settle: async (_, { checkout }) => ({
          args: args.map((arg) => scriptIn(checkout, arg) ?? arg),
          env: {},
          model,
        }),
      };
    },
  };
}

/** A login lies at the top of a folder. Deeper down, and in logs, are old sessions, which quote the project's own code. */
async function secretsInState(state: string[] = []): Promise<string[]> {
  const secrets: string[] = [];
  for (const path of state.filter((each) => /^~?\//.test(each)).map((each) => resolveFrom('/', each))) {
    const names = (await readdir(path).catch(() => [''])).filter((name) => !/history|\.(?:jsonl|log|md)$/.test(name));
    for (const file of names.map((name) => join(path, name))) {
      const stats = await stat(file).catch(() => undefined);
      if (stats?.isFile() && stats.size <= largestLogin) secrets.push(...secretsInFile(await readText(file)));
    }
  }
  return secrets;
}

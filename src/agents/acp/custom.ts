import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentChoice } from '../../config/settings.js';
import { pickVariables } from '../../process/environment.js';
import { secretsInFile, secretValues } from '../../redact/known-secrets.js';
import { locateProgram } from '../custom.js';
import { fromCheckout, scriptIn } from './own-files.js';
import { type Account, hostsOf, type Profile, readText } from './profile.js';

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
      const settle: Account['settle'] = async (_home, { checkout }) => ({
        args: args.map((arg) => scriptIn(checkout, arg) ?? arg),
        env: {},
        model,
      });
      return {
        login: 'left to the agent',
        hosts: [...hosts, ...hostsOf(Object.values(env))],
        env,
        secrets: [...secretValues(env), ...(await secretsInState(state))],
        settle,
      };
    },
  };
}

/** A login lies at the top of a folder. Deeper down, and in logs, are old sessions, which quote the project's own code. */
async function secretsInState(state: string[] = []): Promise<string[]> {
  const secrets: string[] = [];
  for (const path of state.filter((each) => /^~?\//.test(each)).map((each) => fromCheckout('/', each))) {
    const names = await readdir(path).catch(() => ['']);
    for (const file of names
      .filter((name) => !/history|\.(?:jsonl|log|md)$/.test(name))
      .map((name) => join(path, name))) {
      const stats = await stat(file).catch(() => undefined);
      if (stats?.isFile() && stats.size <= largestLogin) secrets.push(...secretsInFile(await readText(file)));
    }
  }
  return secrets;
}

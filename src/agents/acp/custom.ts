import type { AgentChoice } from '../../config/settings.js';
import { pickVariables } from '../../process/environment.js';
import { secretValues } from '../../redact/known-secrets.js';
import { locateProgram } from '../custom.js';
import { type Account, hostsOf, type Profile } from './profile.js';

/** An entry with `acp` under `agents:` in swarm.yaml. */
export function customProfile({ name, acp = [], env: names = [], hosts = [], state }: AgentChoice): Profile {
  const [program = '', ...args] = acp;
  return {
    locate: (checkout) => locateProgram(name, program, checkout),
    logIn: `Log in to ${name}, and name its key under \`env\` or its files under \`state\` in swarm.yaml`,
    state,
    async account(model) {
      const env = pickVariables(names);
      const settle: Account['settle'] = async () => ({ args, env: {}, model });
      return {
        login: 'left to the agent',
        hosts: [...hosts, ...hostsOf(Object.values(env))],
        env,
        secrets: secretValues(env),
        settle,
      };
    },
  };
}

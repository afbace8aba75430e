import { resolve } from 'node:path';
import which from 'which';
import { networkVariables, pickVariables } from '../process/environment.js';
import type { Agent } from './agent.js';
import { unavailable } from './cli.js';
import { resolveFrom } from './files.js';

/** Any other CLI, from `agents:` in swarm.yaml. It reads the prompt, answers on stdout, and brings its own sandbox. */
export function customAgent(name: string, [program = '', ...args]: string[], variables: string[] = []): Agent {
  const locate = (checkout: string): Promise<string> => locateProgram(name, program, checkout);
  return {
    require: async (checkout) => void (await locate(checkout)),
    invocation: async ({ checkout, promptFile, env }) => ({
      command: [await locate(checkout), ...args.map((arg) => arg.replaceAll('{prompt_file}', () => promptFile))],
      env: { ...pickVariables([...networkVariables, ...variables]), ...env },
    }),
  };
}

export async function locateProgram(name: string, program: string, checkout: string): Promise<string> {
  // A script is taken from the user's checkout, where no earlier attempt can have edited it.
  const isPath = program.includes('/');
  const found = await which(isPath ? resolveFrom(checkout, program) : program, { nothrow: true });
  if (found) return resolve(found);
  const message = `The agent ${name} needs ${program}, which is not an executable${isPath ? '' : ' on PATH'}`;
  throw unavailable(message, 'Install it, or correct `agents` in swarm.yaml');
}

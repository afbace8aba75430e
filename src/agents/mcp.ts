import { SwarmError } from '../error/swarm-error.js';
import { field } from './transcript/rules.js';

/** The definitions of the named servers, from those in one of the user's own files. */
export function chooseServers(servers: unknown, names: string[], file: string): [name: string, server: object][] {
  return names.map((name) => {
    const server = field(servers, name);
    if (typeof server === 'object' && server !== null) return [name, server];
    throw new SwarmError('missing', {
      message: `${file} has no MCP server named ${name}`,
      hint: 'Add it there, or correct `mcp` in swarm.yaml',
    });
  });
}

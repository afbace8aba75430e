import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { entryPoint } from '../../config/package.js';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, projectOptions } from '../command.js';

export const mcpCommand: Command = defineCommand(
  'mcp',
  'let Codex or Claude Code queue tasks and read results: an MCP server on stdio',
  'codex mcp add swarm -- swarm mcp\n  claude mcp add --scope user swarm -- swarm mcp',
).action(async (_flags, command: Command) => {
  // A program of its own, so that no other command loads the SDK, and an upgrade takes no part of it away.
  const { serveMcp }: typeof import('../../mcp/serve.js') = await import(pathToFileURL(entryPoint('mcp')).href);
  await serveMcp({ ...projectOptions(command), signal: stopSignal() });
});

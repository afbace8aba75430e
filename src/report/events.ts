import type { AgentEvent } from '../agents/event.js';

/** The lines that a person reads for one event in `swarm logs`. */
export function describeEvent(event: AgentEvent): string[] {
  switch (event.kind) {
    case 'message':
      return event.text.split('\n');
    case 'command': {
      const output = event.output.trimEnd() ? event.output.trimEnd().split('\n') : [];
      return [
        `$ ${event.command}`,
        ...output.map((line) => `  ${line}`),
        ...(event.exitCode ? [`  (exit ${event.exitCode})`] : []),
      ];
    }
    case 'edit':
      return event.paths.map((path) => `edited ${path}`);
    case 'error':
      return [`error: ${event.message}`];
    case 'end':
      return event.failure === undefined ? [] : [`failed: ${event.failure}`];
    default:
      return [];
  }
}

import type { ScriptCommand } from './commands.js';
import { isKnownRunner, toolOf } from './tools.js';

/**
 * Whether a command's exit code is a test runner's own, or that of a probe of the runner's output. Then it outranks
 * failures in the output, which may be those of a first try, or of a project that a test made.
 */
export function keepsRunnersExitCode(steps: ScriptCommand[]): boolean {
  const runsTests = ({ words }: ScriptCommand): boolean => isKnownRunner(toolOf(words));
  const later = steps.slice(steps.findLastIndex(runsTests) + 1);
  const deciding = [...steps.filter(runsTests), ...later.filter(({ words }) => toolOf(words)?.kind === 'probe')];
  return deciding.some(({ tolerated }) => !tolerated);
}

/** Whether a command passes whatever its tools find, as `mypy . | tail` does. */
export function dropsEveryExitCode(steps: ScriptCommand[]): boolean {
  const checking = steps.filter(({ words }) => toolOf(words) !== undefined);
  const hasTool = checking.some(({ words }) => toolOf(words)?.kind !== 'probe');
  return hasTool && checking.every(({ tolerated }) => tolerated);
}

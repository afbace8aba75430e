import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import prettyMs from 'pretty-ms';
import { openContext } from '../../attempt/context.js';
import type { Check, Settings } from '../../config/settings.js';
import { resolveBase } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { type Observed, runWithRerun } from '../../judge/checks/run-check.js';
import { newMark } from '../../process/mark.js';
import { originOf } from '../../task/origin.js';
import { newId } from '../../task/task.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { cloneFolder } from '../../worktree/places.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { examine, fine, type Result } from './result.js';

/** Runs set-up and every distinct check on the base, as an attempt would, but with no agent. */
export async function rehearse(repo: Repository, all: Settings[], signal: AbortSignal): Promise<Result[]> {
  const folder = join(cloneFolder(repo), 'rehearsal');
  await rm(folder, { recursive: true, force: true });
  const results: Result[] = [];
  for (const [index, settings] of stages(all).entries()) {
    const onBase = async (): Promise<Result[]> => {
      const task = {
        id: newId('rehearsal'),
        base: await resolveBase(repo, settings.base),
        settings,
        origin: originOf(repo),
      };
      return rehearseStage(
        await openContext(repo, task, { mark: newMark(), logs: join(folder, String(index + 1)), signal }),
      );
    };
    results.push(...(await examine('rehearsal', onBase)));
  }
  return results;
}

/** Tasks with the same base and network share one set-up. */
function stages(all: Settings[]): Settings[] {
  const byStage = new Map<string, { settings: Settings; checks: Map<string, Check> }>();
  for (const settings of all) {
    const key = JSON.stringify([settings.base, settings.network]);
    const stage = byStage.get(key) ?? { settings, checks: new Map() };
    for (const check of settings.checks) stage.checks.set(JSON.stringify(check), check);
    byStage.set(key, stage);
  }
  return [...byStage.values()].map(({ settings, checks }) => ({ ...settings, checks: [...checks.values()] }));
}

function rehearseStage(context: AttemptContext): Promise<Result[]> {
  const { base, settings } = context.task;
  return inCleanCheckout(context, base, 'base', async (worktree, failure) => {
    if (failure) {
      const detail = `\`${context.redact(failure.command)}\` ${failure.ending}`;
      return [{ name: 'set-up', status: 'missing', detail, fix: advice(context), output: failure.output }];
    }
    const results = [
      fine('set-up', `${settings.setup.length > 0 ? 'passes' : 'none'} on ${base.slice(0, 12)} (${settings.base})`),
    ];
    for (const [index, check] of settings.checks.entries()) {
      results.push(resultOf(context, check, await runWithRerun(context, worktree, check, `check-${index + 1}`)));
    }
    const noChecks: Result = {
      name: 'check',
      status: 'warning',
      detail: 'there is none, so tasks can only end unchecked',
      fix: 'Add `checks` to swarm.yaml',
    };
    return settings.checks.length > 0 ? results : [...results, noChecks];
  });
}

function resultOf(context: AttemptContext, check: Check, { runs: [first], observation }: Observed): Result {
  const command = `\`${context.redact(check.run)}\``;
  if (first?.passed) return fine('check', `${command} passes (${prettyMs(first.durationMs)})`);
  const failed = {
    name: 'check',
    detail: `${command} ${first?.ending} on the base`,
    fix: advice(context),
    output: first?.output,
  };
  if (observation.passed) return { ...failed, status: 'warning', detail: `${command} is flaky: only its rerun passed` };
  if (observation.missingProgram) return { ...failed, status: 'missing' };
  if (check.source === 'project') return { ...failed, status: 'failing' };
  return fine('check', `${command} fails on the base, as a task's own check may`);
}

function advice({ logs }: AttemptContext): string {
  return `If it works in your checkout, see to \`setup\`, \`copy\`, \`env\` or \`network\` in swarm.yaml. Logs: ${logs}`;
}

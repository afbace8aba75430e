import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import prettyMs from 'pretty-ms';
import { envFilePath } from '../../config/env-file.js';
import type { Check, Settings } from '../../config/settings.js';
import type { Repository } from '../../git/repository.js';
import { type Observed, runWithRerun } from '../../judge/checks/run-check.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { stateFolder } from '../../worktree/places.js';
import { nightEnvironment } from '../schedule/environment.js';
import { cliScript } from '../schedule/line.js';
import { trialContext } from '../trial/try-plan.js';
import { examine, fine, type Result } from './result.js';

interface Examination {
  cwd: string;
  files: string[];
  signal: AbortSignal;
}

/** The whole examination, by a second swarm that has only what a schedule's line would give it, and the env file. */
export async function examineAsCron(
  root: string,
  settings: Settings[],
  { cwd, files, signal }: Examination,
): Promise<Result[]> {
  const { pinned, lacking, differing } = await nightEnvironment(root, settings);
  const args = [cliScript, '-C', cwd, '--json', 'doctor', '--rehearse', '--here', '--', ...files];
  const { stdout, stderr } = await execa(process.execPath, args, {
    cwd: '/',
    env: pinned,
    extendEnv: false,
    stdin: 'ignore',
    // Ctrl-C would otherwise reach it twice, and the second signal skips its clean-up.
    detached: true,
    cancelSignal: signal,
    forceKillAfterDelay: false,
    reject: false,
  });
  signal.throwIfAborted();
  const results: Result[] | undefined = JSON.parse(stdout || '{}').results;
  if (results === undefined) throw new Error(`The rehearsal broke off: ${stderr}`);

  const warn = (names: string[], text: string, fix: string): Result[] =>
    names.length > 0 ? [{ name: 'env file', status: 'warning', detail: `${text} ${names.join(', ')}`, fix }] : [];
  const [missing, file] = [Object.keys(lacking), envFilePath()];
  return [
    ...warn(missing, "cron will not get this shell's", `Add them to ${file}, as swarm schedule --install does`),
    ...warn(differing, 'cron will get another value than this shell for', `If that is not meant, edit ${file}`),
    ...results,
  ];
}

/** Runs set-up and every distinct check on the base, as an attempt would, but with no agent. */
export async function rehearse(repo: Repository, all: Settings[], signal: AbortSignal): Promise<Result[]> {
  const folder = join(stateFolder(repo), 'rehearsal');
  await rm(folder, { recursive: true, force: true });
  const results: Result[] = [];
  // Tasks with the same base and network share one set-up.
  const keyOf = ({ base, network }: Settings): string => JSON.stringify([base, network]);
  for (const [index, key] of [...new Set(all.map(keyOf))].entries()) {
    const group = all.filter((each) => keyOf(each) === key);
    const checks = new Map(group.flatMap((each) => each.checks).map((check) => [JSON.stringify(check), check]));
    const settings = { ...(group[0] as Settings), checks: [...checks.values()] };
    const logs = join(folder, String(index + 1));
    results.push(...(await examine('rehearsal', () => trialContext(repo, settings, logs, signal).then(runOnBase))));
  }
  return results;
}

function runOnBase(context: AttemptContext): Promise<Result[]> {
  const { base, settings } = context.task;
  return inCleanCheckout(context, base, 'base', async (worktree, failure) => {
    if (failure) {
      const detail = `\`${context.redact(failure.command)}\` ${failure.ending}`;
      return [{ name: 'set-up', status: 'missing', detail, fix: advice(context), output: failure.output }];
    }
    const outcome = settings.setup.length > 0 ? 'passes' : 'none';
    const results = [fine('set-up', `${outcome} on ${base.slice(0, 12)} (${settings.base})`)];
    for (const [index, check] of settings.checks.entries())
      results.push(resultOf(context, check, await runWithRerun(context, worktree, check, `check-${index + 1}`)));
    if (settings.checks.length > 0) return results;
    const detail = 'there is none, so tasks can only end unchecked';
    return [...results, { name: 'check', status: 'warning', detail, fix: 'Add `checks` to swarm.yaml' }];
  });
}

function resultOf(context: AttemptContext, check: Check, { runs: [first], observation }: Observed): Result {
  const command = `\`${context.redact(check.run)}\``;
  if (first?.passed) return fine('check', `${command} passes (${prettyMs(first.durationMs)})`);
  const detail = `${command} ${first?.ending} on the base`;
  const failed = { name: 'check', detail, fix: advice(context), output: first?.output };
  if (observation.passed) return { ...failed, status: 'warning', detail: `${command} is flaky: only its rerun passed` };
  if (observation.missingProgram) return { ...failed, status: 'missing' };
  if (check.source === 'project') return { ...failed, status: 'failing' };
  return fine('check', `${command} fails on the base, as a task's own check may`);
}

function advice({ logs }: AttemptContext): string {
  return `If it works in your checkout, see to \`setup\`, \`copy\`, \`env\` or \`network\` in swarm.yaml. Logs: ${logs}`;
}

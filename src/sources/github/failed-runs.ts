import { z } from 'zod';
import type { Redact } from '../../redact/redact.js';
import { type GitHub, unless } from './client.js';
import { type Account, accountSchema } from './trust.js';
import { visibleCharacters } from './visible.js';

const mostLines = 100;
const longestEnd = 8000;
/** Redacted before it is cut, with room for a key that spans many lines. */
const longestWindow = 100_000;

const text = z.string().nullish();
const jobSchema = z.object({ id: z.number(), name: z.string(), conclusion: text });
const runSchema = z.object({
  id: z.number(),
  workflow_id: z.number().optional(),
  check_suite_id: z.number().optional(),
  event: z.string().optional(),
  actor: accountSchema,
  conclusion: text,
});
const checkSchema = jobSchema.extend({
  check_suite: z.object({ id: z.number() }).nullish(),
  app: z.object({ slug: z.string().optional() }).nullish(),
  output: z.object({ title: text, summary: text, text }).nullish(),
});

export interface FailedRun {
  name: string;
  logEnd(): Promise<string>;
}

/** The failed jobs of GitHub Actions, and the failed checks of other apps. A token may be allowed to see only one kind. */
export async function failedRuns(
  github: GitHub,
  sha: string,
  redact: Redact,
  isStranger: (actor: Account) => Promise<boolean>,
): Promise<FailedRun[]> {
  const hasFailed = ({ conclusion }: { conclusion?: string | null }): boolean =>
    conclusion === 'failure' || conclusion === 'timed_out';
  const runs = await github
    .list('GET /repos/{owner}/{repo}/actions/runs', runSchema, { head_sha: sha })
    .catch(unless(403, 404));
  const checks = await github
    .list('GET /repos/{owner}/{repo}/commits/{sha}/check-runs', checkSchema, { sha })
    .catch(runs ? unless(403, 404, 422) : unless(404, 422));
  const latest = new Map<number, z.infer<typeof runSchema>>();
  const foreignSuites = new Set<number | undefined>();
  for (const run of runs?.toSorted((a, b) => a.id - b.id) ?? []) {
    // Anyone can start a run on this commit, with a comment or a pull request of their own, and its log may quote them.
    if (run.event !== 'push' && run.actor && (await isStranger(run.actor))) foreignSuites.add(run.check_suite_id);
    else latest.set(run.workflow_id ?? run.id, run);
  }
  const jobs: z.infer<typeof checkSchema>[] = [];
  for (const { id } of [...latest.values()].filter(hasFailed)) {
    const all = await github.list('GET /repos/{owner}/{repo}/actions/runs/{id}/jobs', jobSchema, { id });
    jobs.push(...all.filter(hasFailed));
  }
  // Each job is listed as a check too.
  const others = (checks ?? [])
    .filter(hasFailed)
    .filter(({ check_suite }) => !check_suite || !foreignSuites.has(check_suite.id))
    .filter(({ name }) => !jobs.some((job) => job.name === name));
  return [...jobs, ...new Map(others.map((check) => [check.name, check])).values()].map(
    ({ id, name, app, output }) => ({
      name,
      logEnd: async () => {
        const isJob = (app?.slug ?? 'github-actions') === 'github-actions';
        const route = 'GET /repos/{owner}/{repo}/actions/jobs/{id}/logs';
        const log = isJob ? await github.call(route, z.string(), { id }).catch(unless(403, 404, 410)) : undefined;
        return endOfLog(log || [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'), redact);
      },
    }),
  );
}

/** Up to the last error: after it, a job's log has only its clean-up. */
export function endOfLog(log: string, redact: Redact): string {
  const error = log.lastIndexOf('##[error]');
  const end = error === -1 ? -1 : log.indexOf('\n', error);
  const window = log.slice(0, end === -1 ? undefined : end).slice(-longestWindow);
  const shown = redact(visibleCharacters(window).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, ''));
  return shown.trimEnd().split('\n').slice(-mostLines).join('\n').slice(-longestEnd);
}

import { z } from 'zod';
import type { Redact } from '../../redact/redact.js';
import { type GitHub, unless } from './client.js';
import { visibleCharacters } from './visible.js';

const mostLines = 100;
const longestEnd = 8000;
/** Redacted before it is cut, with room for a key that spans many lines. */
const longestWindow = 100_000;

const jobSchema = z.object({ id: z.number(), name: z.string(), conclusion: z.string().nullish() });
const runSchema = z.object({ id: z.number(), workflow_id: z.number().optional(), conclusion: z.string().nullish() });
const checkSchema = jobSchema.extend({
  app: z.object({ slug: z.string().optional() }).nullish(),
  output: z
    .object({ title: z.string().nullish(), summary: z.string().nullish(), text: z.string().nullish() })
    .nullish(),
});

export interface FailedRun {
  name: string;
  logEnd(): Promise<string>;
}

/** The failed jobs of GitHub Actions, and the failed checks of other apps. A token may be allowed to see only one kind. */
export async function failedRuns(github: GitHub, sha: string, redact: Redact): Promise<FailedRun[]> {
  const hasFailed = ({ conclusion }: { conclusion?: string | null }): boolean =>
    conclusion === 'failure' || conclusion === 'timed_out';
  const runs = await github
    .list('GET /repos/{owner}/{repo}/actions/runs', runSchema, { head_sha: sha })
    .catch(unless(403, 404));
  const checks = await github
    .list('GET /repos/{owner}/{repo}/commits/{sha}/check-runs', checkSchema, { sha })
    .catch(runs ? unless(403, 404, 422) : unless(404, 422));
  const latest = new Map(runs?.toSorted((a, b) => a.id - b.id).map((run) => [run.workflow_id ?? run.id, run]));
  const jobs: z.infer<typeof checkSchema>[] = [];
  for (const { id } of [...latest.values()].filter(hasFailed))
    jobs.push(...(await github.list('GET /repos/{owner}/{repo}/actions/runs/{id}/jobs', jobSchema, { id })));
  const byName = new Map([...(checks ?? []), ...jobs].filter(hasFailed).map((job) => [job.name, job]));
  return [...byName.values()].map(({ id, name, app, output }) => ({
    name,
    logEnd: async () => {
      const isJob = (app?.slug ?? 'github-actions') === 'github-actions';
      const route = 'GET /repos/{owner}/{repo}/actions/jobs/{id}/logs';
      const log = isJob ? await github.call(route, z.string(), { id }).catch(unless(403, 404, 410)) : undefined;
      return endOfLog(log || [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'), redact);
    },
  }));
}

/** Up to the last error: after it, a job's log has only its clean-up. */
export function endOfLog(log: string, redact: Redact): string {
  const error = log.lastIndexOf('##[error]');
  const end = error === -1 ? -1 : log.indexOf('\n', error);
  const window = log.slice(0, end === -1 ? undefined : end).slice(-longestWindow);
  const text = redact(visibleCharacters(window).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, ''));
  return text.trimEnd().split('\n').slice(-mostLines).join('\n').slice(-longestEnd);
}

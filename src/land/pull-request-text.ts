import type { Redact } from '../redact/redact.js';
import { candidatesOf, describeChoice } from '../report/candidates.js';
import { fence, inlineCode, oneLine } from '../report/markdown.js';
import { noneReviewed, pointLines, reviewedTask, reviewSummary } from '../report/review.js';
import { count, proofMeaning } from '../report/wording.js';
import { configuredApi, isSameName, issueAt } from '../sources/github/address.js';
import type { CheckResult, Standing } from '../task/check-result.js';
import type { Sections } from '../task/claim.js';
import { decidingAttempt } from '../task/task.js';
import type { Completed, Landing } from './landing.js';
import type { Hosted } from './pull-request-route.js';

/** GitHub takes 65,536 characters. */
const longestBody = 64_000;
const longestAccount = 3000;
/** Over all tasks. */
const mostPoints = 60;

const standings: Record<Standing, string> = {
  not_run: 'not run, since no changed file matches its paths',
  failed: 'failed',
  already_failing: 'fails, but in nothing new',
  inconclusive: 'fails on the target too, which hides whether the change is good',
  hollow: 'passed without testing anything',
  passed: 'passed',
  proves: 'passed',
};

interface Evidence {
  task: Completed;
  /** The agent's report. */
  report: Partial<Sections>;
}

/** Whatever swarm did not write is set as code, where it mentions nobody, links nowhere and closes no issue. */
export function pullRequestText(
  landing: Landing,
  tasks: Evidence[],
  redact: Redact,
  base?: Hosted,
): { title: string; body: string } {
  const code = (text: string): string => inlineCode(redact(text), 300);
  const describeCheck = ({ check, standing }: CheckResult): string => `- ${code(check.run)}: ${standings[standing]}`;
  const saidOnce = noneReviewed(tasks.map(({ task }) => reviewedTask(task)));
  const measured = within(longestBody / 2, [
    `swarm put ${count(tasks.length, 'task')} on ${code(landing.onto)} at ${landing.base}, one commit each.`,
    ...closingLines(tasks, base),
    '\n## Checks on the combination\n',
    ...(landing.checks.length > 0 ? landing.checks.map(describeCheck) : ['None is set, so nothing was run.']),
    ...landing.warnings.map((warning) => `- Warning: ${code(warning)}`),
    '\n## Tasks\n',
    ...(saidOnce ? [`${saidOnce}\n`] : []),
    ...tasks.flatMap(({ task }) => [
      ...describeTask(task, code),
      ...reviewSummary(reviewedTask(task), code, saidOnce).map((line) => `  - ${line}`),
    ]),
    ...(landing.held.length > 0 ? ['\n## Held back\n'] : []),
    ...landing.held.map(({ id, message }) => `- ${code(id)}: ${code(message)}`),
  ]);
  const reviews = tasks.flatMap(({ task }) => {
    const lines = pointLines(reviewedTask(task), code, Math.ceil(mostPoints / tasks.length));
    return lines.length > 0 ? [[`- ${code(task.id)}`, ...lines.map((line) => `  - ${line}`)].join('\n')] : [];
  });
  const reviewed = reviews.length > 0 ? `${within(longestBody / 4, ['\n## Review and mutants\n', ...reviews])}\n` : '';
  const room = longestBody - measured.length - reviewed.length;
  const each = Math.max(200, Math.min(longestAccount, Math.floor(room / tasks.length) - 200));
  const account = ({ summary = '', risks = 'Not reported.' }: Evidence['report']): string =>
    `${oneLine(redact(summary), each / 2)}\n\nRemaining risks: ${oneLine(redact(risks), each / 2)}`;
  const said = within(room, [
    '\n## What the agents said\n\nThese are their own words, which swarm has not measured.',
    ...tasks.map(({ task, report }) => `\n${code(task.id)}\n\n${fence(account(report))}`),
  ]);
  const titles = tasks.map(({ task }) => task.title).join('; ');
  const title = tasks.length === 1 ? titles : `Land ${tasks.length} tasks: ${titles}`;
  return { title: oneLine(redact(title), 120), body: `${measured}\n${reviewed}${said}\n` };
}

/** A bare number means an issue of the pull request's own repository, so any other is given by its URL. */
function closingLines(tasks: Evidence[], base: Hosted | undefined): string[] {
  const lines = tasks.flatMap(({ task: { file } }) => {
    const issue = issueAt(file);
    if (!issue) return [];
    const isOnHost = [`https://${base?.host}`, configuredApi()?.site].includes(issue.home.site);
    const isOwn = base && isOnHost && isSameName(issue.home, { owner: base.owner, repo: base.name });
    return [`Closes ${isOwn ? `#${issue.number}` : file}`];
  });
  return lines.length > 0 ? ['', ...new Set(lines)] : [];
}

function describeTask(task: Completed, code: (text: string) => string): string[] {
  const { id, title, state, attempts } = task;
  const { diffstat, findings = [] } = decidingAttempt(task) ?? {};
  const size = diffstat ? `${count(diffstat.files, 'file')}, ` : '';
  const why = state.acceptedBecause ? `: ${code(state.acceptedBecause)}` : '';
  const choice = describeChoice(candidatesOf(task), code);
  return [
    `- ${code(title)} (${code(id)}; ${size}${count(attempts.length, 'attempt')})`,
    `  - **${state.proof}**: ${proofMeaning[state.proof]}${why}`,
    ...(choice ? [`  - ${choice}`] : []),
    ...findings.slice(0, 5).map((finding) => `  - ${finding.severity} ${code(`${finding.code}: ${finding.message}`)}`),
  ];
}

/** Whole parts only: after a cut inside a code block, GitHub would render an agent's text as Markdown. */
function within(longest: number, parts: string[]): string {
  let length = 0;
  const fitting = parts.filter((part) => {
    length += part.length + 1;
    return length <= longest;
  });
  return [...fitting, ...(fitting.length < parts.length ? ['\nThe rest does not fit here.'] : [])].join('\n');
}

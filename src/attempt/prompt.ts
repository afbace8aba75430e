import { shownSections } from '../claim/sections.js';
import { reviewersOf } from '../config/agents.js';
import type { Service } from '../config/settings.js';
import { describeChange } from '../git/change.js';
import { shareRoom } from '../relay/clip.js';
import { unattendedOpening } from '../relay/openings.js';
import { fence, quote } from '../report/markdown.js';
import { firstLines } from '../report/wording.js';
import type { Attempt, AttemptDetail } from '../task/attempt.js';
import { checkFailed } from '../task/check-result.js';
import { retargetCommand, retargetText } from '../task/checkout-paths.js';
import { errorsOf, type FindingCode } from '../task/finding.js';
import { describeNotes } from '../task/notes.js';
import { addedSecret, causeOf } from '../task/policy.js';
import { firstStart, type Task } from '../task/task.js';
import type { History } from './history.js';

const mostListed = 60;
const longestSummary = 2000;
const aboutTheReport: FindingCode[] = ['no_report', 'claimed_unchanged', 'changed_unclaimed'];

export interface Briefing extends History {
  task: Pick<Task, 'base' | 'settings' | 'origin' | 'note' | 'notes' | 'revises' | 'fix'>;
  text: string;
  worktree: string;
  /** The commit that the worktree is at. */
  start: string;
  /** The output of a set-up that the last attempt's changes broke. */
  brokenSetup?: string;
  /** The latest subjects in the repository's log. */
  subjects?: string[];
}

export function buildPrompt(briefing: Briefing): string {
  const { task, text, worktree } = briefing;
  const parts = [
    rules(briefing),
    commitRequest(briefing),
    report,
    '# The task',
    retargetText(text, task.origin, worktree),
    ...neededWork(briefing),
    ...revision(briefing),
    ...oldResult(briefing),
    ...retry(briefing),
    ...ownersNotes(briefing),
  ];
  return `${parts.join('\n\n')}\n`;
}

/** For the agent of a person who takes the task over. It fits `maxChars`, with the room shared among its parts. */
export function takeOverPrompt({ task, text, worktree, start, earlier }: Briefing, maxChars: number): string {
  const last = earlier.at(-1);
  const setUp = task.settings.setup.map((command) => `Set-up has not been run here: ${command}`);
  const parts = [
    [
      `# Taking over a task from swarm`,
      `The worktree is ${worktree}.`,
      ...setUp,
      start === task.base || !last ? '' : `\`git diff ${task.base}\` shows the work so far.`,
    ],
    ['# The task', retargetText(text, task.origin, worktree), ...ownersNotes({ task, worktree })],
    earlier
      .filter(({ attempt }) => attempt.outcome !== 'verified')
      .flatMap(({ attempt, detail }) => setback(attempt, detail)),
    [last?.detail.relay ?? ''],
  ];
  return shareRoom(parts.map((part) => part.filter(Boolean).join('\n\n')).filter(Boolean), maxChars);
}

function rules({ task: { settings, origin, revises, fix }, worktree }: Briefing): string {
  const hasRivals = (settings.candidates ?? 1) > 1 && !revises && !fix;
  const { checks, scope, allow, network, services = [] } = settings;
  const reviewed = reviewersOf(settings, '').length > 0;
  const commands = checks.map(
    ({ run, cwd }) => `${cwd ? `(in ${cwd}) ` : ''}${retargetCommand(run, origin, worktree)}`,
  );
  return [
    `${unattendedOpening}. Nobody is there to ask, so decide what you can and go on.`,
    '',
    `- Work only in this worktree: ${worktree}`,
    '- Keep the change as narrow as the task allows, and leave no scratch files behind.',
    scope.length > 0 && `- A change outside these paths is rejected: ${scope.join(', ')}`,
    allow.includes('no-change') && '- If nothing needs doing, change nothing and say so.',
    !allow.includes('test-edits') && '- Do not delete, skip or loosen a test, or its settings, to make it pass.',
    settings.copy.length > 0 &&
      `- These are copies of the user's own files. What you write in them, or in a file that git ignores, cannot be committed, and is set aside for the user: ${settings.copy.join(', ')}`,
    '- Start no other agents.',
    hasRivals && '- This task gets several independent tries. Do not look for the work of another.',
    '- Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.',
    '- Do not write status or handoff files; swarm writes them.',
    services.length > 0 &&
      `- These services are running on localhost for you alone, so do not start them: ${services.map(describeService).join(', ')}. Each check gets new ones, without your data.`,
    network === false && '- Expect no network.',
    typeof network === 'object' &&
      `- You can install packages: the network reaches ${['the package registries', ...network.hosts].join(', ')} and nothing else, through the proxy that the environment names.`,
    '- swarm holds your report against git, and rejects the work if they differ.',
    reviewed &&
      '- A reviewer who does not see your report holds the result to each requirement of the task, and tries inputs of its own.',
    '- An honest `partial` or `blocked` is better than a faked pass. Never hard-code what a test expects.',
    "- If you cannot go on without a decision or a fact that only the task's owner has, stop with `Outcome: blocked`, and put your questions in the Summary. Your work is kept, but the answer may take a day.",
    commands.length > 0 && `- swarm then runs these checks in a clean checkout:\n\n${fence(commands.join('\n'))}`,
  ]
    .filter((line) => line !== false)
    .join('\n');
}

function commitRequest({ subjects = [] }: Briefing): string {
  const request =
    'If you changed a file, give the message for your commit just before your report, in a code block whose language is `commit`: a subject line, and after a blank line why.';
  const style = `Follow the repository's rules for messages, and the style of its latest subjects:`;
  return subjects.length === 0 ? request : `${request} ${style}\n\n${quote(subjects.join('\n'))}`;
}

function describeService({ name, port, env }: Service): string {
  const ways = [...(port ? [`port ${port}`] : []), ...Object.keys(env).map((variable) => `$${variable}`)];
  return ways.length > 0 ? `${name} (${ways.join(', ')})` : name;
}

const report = `End with a report of exactly these four sections:

## Summary
Begin with the line \`Outcome: done\`, \`Outcome: partial\` or \`Outcome: blocked\`. Say done only if all of the task is done. Then say what you did.

## Files Changed
One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root, in backticks. No others.

## Validation
The commands that you ran, each with its real result: one bullet each, such as "- \`make test\`: passed", "failed" or "not run".

## Remaining Risks
At least one thing that could still be wrong.`;

function neededWork({ needs }: Briefing): string[] {
  if (needs.length === 0) return [];
  const summaries = needs.map(({ title, summary }) => `${title}:\n${quote(summary.slice(0, longestSummary))}`);
  return [
    '# Work that this task builds on',
    'It is already in the worktree, so leave it out of your report.',
    ...summaries,
  ];
}

function ownersNotes({ task, worktree }: Pick<Briefing, 'task' | 'worktree'>): string[] {
  return describeNotes(task.notes).map((part) => retargetText(part, task.origin, worktree));
}

function revision({ task, start, revised }: Briefing): string[] {
  if (revised === undefined) return [];
  const merged =
    'That result has been merged, and is part of the base. Under Files Changed, list only what you change.';
  return [
    '# This is a revision',
    'The task was completed once, and its owner now asks for a change, below. Make it, and keep the rest. The author said:',
    quote(shownSections(revised).summary.slice(0, longestSummary)),
    ...(firstStart(task) === task.base ? [merged] : start === firstStart(task) ? [continued(task.base, revised)] : []),
  ];
}

function oldResult({ task: { fix, base }, start, earlier, brokenSetup }: Briefing): string[] {
  if (fix === undefined) return [];
  const brief = ['# The old result', fix.brief];
  if (start === base)
    return [
      ...brief,
      'This worktree has the work that was merged. Do the task again here, and undo none of that work.',
    ];
  if (start !== fix.start) return brief;
  const conflicts = [
    'These files conflict. In each marked block the merged work comes first, and the old result second. A file with no markers is binary, or one side deleted or moved it:',
    fence(shortList(fix.conflicts)),
  ];
  return [
    ...brief,
    '# What is left to do',
    `This worktree has the work that was merged, with the old result applied (\`git diff ${base}\`). Do not redo the task. Make the two fit, and undo none of the merged work.`,
    ...(fix.conflicts.length > 0 ? conflicts : []),
    ...(brokenSetup && earlier.length === 0 ? ['Set-up fails until that is done:', fence(brokenSetup)] : []),
  ];
}

function retry({ task, start, earlier, brokenSetup }: Briefing): string[] {
  const last = earlier.at(-1);
  const note = task.note === undefined ? [] : ['# A note from the person who asked for this retry', task.note];
  if (last === undefined) return note;
  const relay = earlier.findLast(({ detail }) => detail.relay)?.detail.relay;
  const isContinued = start !== firstStart(task);
  const hasNews = note.length > 0 || task.notes?.some(({ at }) => at > last.attempt.startedAt);
  return [
    '# Earlier attempts',
    ...earlier.flatMap(({ attempt, detail }) => setback(attempt, detail)),
    isContinued
      ? continued(task.base, last.detail)
      : startedOver(last.attempt, start === task.base ? 'the base' : 'the completed result'),
    ...(brokenSetup ? ['Set-up fails on that work. Mend this first:', fence(brokenSetup)] : []),
    ...(relay ? [relay] : []),
    ...(isContinued && !hasNews && onlyTheReport(last.attempt, last.detail) ? [reportOnly] : []),
    ...note,
  ];
}

function onlyTheReport({ outcome, findings }: Attempt, { finished }: AttemptDetail): boolean {
  // The agent had finished, and met the limit when it was asked for its report again.
  if (outcome === 'limited') return finished;
  return outcome === 'rejected' && errorsOf(findings).every(({ code }) => aboutTheReport.includes(code));
}

const reportOnly = `# Only the report is needed now

No check has failed: only the report is wrong or missing. Do not redo the work. Read the diff, and answer with a corrected report.
Change a file only if the diff shows that a part of the task is missing, or that a file was changed by mistake.`;

function setback(attempt: Attempt, { checks, errorTail }: AttemptDetail): string[] {
  if (attempt.outcome === 'verified') return [`Attempt ${attempt.number} passed, and the task was then retried.`];
  if (attempt.outcome === 'question') return [`Attempt ${attempt.number} stopped with a question.`];
  const errors = errorsOf(attempt.findings).map(({ code, message }) => `- ${code}: ${message}`);
  const outputs = checks.filter(checkFailed).slice(0, 5);
  return [
    errors.length > 0
      ? `Attempt ${attempt.number} was rejected:\n${shortList(errors)}`
      : `Attempt ${attempt.number} did not finish: ${causeOf(attempt)}`,
    ...outputs.flatMap(({ check, runs }) => [
      `The output of \`${check.run}\` ended:`,
      fence(runs.at(-1)?.output ?? ''),
    ]),
    ...(attempt.review?.defects ?? []).flatMap(({ what, repro, root, output, reproduced }) =>
      reproduced
        ? [
            `The reviewer found: ${what}`,
            'This shows it, and has to pass:',
            fence((root ? repro?.replaceAll(root, '.') : repro) ?? ''),
            fence(output ?? ''),
          ]
        : [],
    ),
    ...(errorTail && attempt.outcome !== 'rejected' ? ['Its stderr ended:', fence(errorTail)] : []),
  ];
}

function startedOver({ snapshot, findings, diffstat }: Attempt, from: string): string {
  if (addedSecret({ findings }))
    return `This worktree starts from ${from}, since ${snapshot?.ref} holds a secret. Write no secret into a file.`;
  const saved =
    snapshot?.ref && diffstat?.files !== 0
      ? ` What the last attempt left is not in it; see it with \`git show ${snapshot.ref}\`.`
      : '';
  return `This worktree starts from ${from}.${saved}`;
}

function continued(base: string, { changes }: AttemptDetail): string {
  if (changes.length === 0) return 'No file has been changed so far.';
  return [
    `This worktree holds the work so far (\`git diff ${base}\`). Go on from it.`,
    'Under Files Changed, list every file that differs from that base when you finish. So far:',
    fence(shortList(changes.map(describeChange))),
  ].join('\n');
}

function shortList(lines: string[]): string {
  return firstLines(lines, mostListed).join('\n');
}

import { parse } from 'unbash';
import { ask } from '../../agents/ask.js';
import type { Run, Session } from '../../agents/run.js';
import type { AgentChoice, Check } from '../../config/settings.js';
import { nameOfCheck } from '../../judge/checks/check-rules.js';
import { runWithRerun } from '../../judge/checks/run-check.js';
import { mask } from '../../redact/spans.js';
import { oneLine, plain } from '../../report/markdown.js';
import { count } from '../../report/wording.js';
import { overspent, totalUsage, type Usage } from '../../task/usage.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout, inCleanCheckoutForAgent } from '../../worktree/clean-checkout.js';
import type { TaskContext } from '../files/parse-task.js';
import { type Answer, answerSchema, type Fault } from './answer.js';
import { checkPlan, type PlannedFile } from './check-plan.js';
import { faultsPrompt, planPrompt } from './prompt.js';

interface PlanRequest {
  goal: string;
  agent: AgentChoice;
  project: TaskContext;
  /** The names in the folder that the tasks go to, as they are now. */
  existing(): Promise<string[]>;
  onNotice?(message: string): void;
}

interface CheckedPlan {
  /** Empty if a fault is an error. */
  files: PlannedFile[];
  questions: string[];
  faults: Fault[];
  usage?: Usage;
  /** Why there is no plan. */
  failure?: Run['failure'];
}

/** Has an agent plan a goal, checks the plan, and sends its faults back once. */
export async function makePlan(context: AttemptContext, request: PlanRequest): Promise<CheckedPlan> {
  const prompt = planPrompt(request.goal, request.project.config.settings, await request.existing());
  const first = await askPlanner(context, request, prompt);
  let { usage, failure, setupFault } = first;
  if (first.value === undefined) {
    const faults: Fault[] = [{ task: null, severity: 'error', message: noPlan(first) }];
    return { files: [], questions: [], faults, usage, failure };
  }
  const tried = setupFault ? undefined : new Map<string, string | undefined>();
  let plan = await examine(context, request, first.value, tried);
  if (plan.faults.length > 0 && !overspent(context.task.settings, { task: usage })) {
    request.onNotice?.(`Sending ${count(plan.faults.length, 'fault')} back to the planner`);
    const again = first.session ? faultsPrompt(plan.faults) : `${prompt}\n\n${faultsPrompt(plan.faults, first.value)}`;
    const second = await askPlanner(context, request, again, first.session);
    usage = totalUsage([usage, second.usage]);
    const mended = second.value && (await examine(context, request, second.value, tried));
    if (mended && (isUsable(mended) || !isUsable(plan))) plan = mended;
    else request.onNotice?.(`The first plan stands, since ${mended ? 'the second has errors' : noPlan(second)}`);
  }
  // No planner can mend a set-up that fails, so that fault is not sent back.
  if (setupFault)
    plan.faults.push({ task: null, severity: 'warning', message: `no verify was tried, since ${setupFault}` });
  return { ...plan, usage };
}

function askPlanner(
  context: AttemptContext,
  { agent }: PlanRequest,
  prompt: string,
  resume?: Session,
): Promise<Run<Answer> & { setupFault?: string }> {
  const { base, settings } = context.task;
  return inCleanCheckoutForAgent(context, base, 'planner', async (worktree, failure) => {
    const setupFault = failure && oneLine(context.redact(`set-up fails: \`${failure.command}\` ${failure.ending}`));
    const call = { agent, model: settings.model, worktree, resume, prompt: context.redact(prompt) };
    const run = await ask(context, { ...call, role: 'planner', access: 'write', schema: answerSchema });
    // The checkout is thrown away, so its path must not reach a task.
    // Control characters go first, since one could hide a secret from the redactor.
    const tidy = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? context.redact(plain(value).replaceAll(worktree.cwd, '.')) : value;
    return { ...run, setupFault, value: run.value && JSON.parse(JSON.stringify(run.value, tidy)) };
  });
}

/** Commands are tried even if the plan has errors, since there is only one chance to send their faults back. */
async function examine(
  context: AttemptContext,
  { project, existing, onNotice }: PlanRequest,
  answer: Answer,
  tried: Map<string, string | undefined> | undefined,
): Promise<CheckedPlan> {
  const { files, errors } = await checkPlan(answer, project, await existing());
  const warnings: Fault[] = [];
  for (const { spec } of files) {
    for (const check of spec.settings.checks.filter(({ source }) => source === 'task')) {
      const [task, command] = [oneLine(spec.name, 80), oneLine(nameOfCheck(check), 200)];
      if (tried && !tried.has(check.run)) {
        onNotice?.(`${task}: trying ${command}`);
        tried.set(check.run, await tryVerify(context, check, `verify-${tried.size + 1}`));
      }
      const trouble = tried?.get(check.run);
      if (trouble) warnings.push({ task, severity: 'warning', message: `${command} ${trouble}` });
    }
  }
  const questions = answer.questions.map((question) => oneLine(question, 2000)).filter(Boolean);
  return { files: errors.length > 0 ? [] : files, questions, faults: [...errors, ...warnings] };
}

function isUsable({ faults }: CheckedPlan): boolean {
  return faults.every(({ severity }) => severity !== 'error');
}

function noPlan({ failure, unfit }: Run<Answer>): string {
  return failure?.cause ?? `the planner's answer is of no use: ${unfit}`;
}

/** Runs a planned check on the base, in a checkout of its own. Says what is wrong with it, or nothing if it fails as it should. */
async function tryVerify(context: AttemptContext, check: Check, log: string): Promise<string | undefined> {
  // It would fail for that alone, today and after the work.
  if (check.run.includes(mask)) return 'has lost what looked like a secret, so it may never pass';
  const [syntax] = parse(check.run).errors ?? [];
  if (syntax) return `cannot start: it is no valid shell (${syntax.message})`;
  return inCleanCheckout(context, context.task.base, log, async (worktree, setupFailure) => {
    if (setupFailure) return 'was not tried, since set-up failed';
    const { runs, observation } = await runWithRerun(context, worktree, check, log, { isSettled: () => true });
    const { passed, exitCode, missingProgram, denial, report } = observation;
    if (passed) return 'already passes, so it cannot show that the task is done';
    if (exitCode === null) return `gives no result: it ${runs[0]?.ending}`;
    // A missing file or package script is no fault, since writing it may be the task.
    if (missingProgram) return `cannot start: ${missingProgram} was not found`;
    if (exitCode === 126) return 'cannot start: its program is not executable';
    return denial && !report ? `cannot start: it is refused something ("${oneLine(denial)}")` : undefined;
  });
}

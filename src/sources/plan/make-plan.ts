import { ask } from '../../agents/ask.js';
import type { Run, Session } from '../../agents/run.js';
import type { AgentChoice } from '../../config/settings.js';
import { nameOfCheck } from '../../judge/checks/check-rules.js';
import { oneLine, plain } from '../../report/markdown.js';
import { count } from '../../report/wording.js';
import { overspent, totalUsage, type Usage } from '../../task/usage.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import type { Project } from '../files/parse-task.js';
import { type Answer, answerSchema, type Fault } from './answer.js';
import { checkPlan, type Step } from './check-plan.js';
import { faultsPrompt, planPrompt } from './prompt.js';
import { tryVerify } from './try-verify.js';

export interface PlanRequest {
  goal: string;
  agent: AgentChoice;
  project: Project;
  /** The names in the folder that the tasks go to, as they are now. */
  existing(): Promise<string[]>;
  onNotice?(message: string): void;
}

export interface CheckedPlan {
  /** Empty if a fault is an error. */
  files: Step[];
  questions: string[];
  faults: Fault[];
}

/** Has an agent plan a goal, checks the plan, and sends its faults back once. `failure` is why there is no plan. */
export async function makePlan(
  context: AttemptContext,
  request: PlanRequest,
): Promise<CheckedPlan & { usage?: Usage; failure?: Run['failure'] }> {
  const { settings } = context.task;
  const prompt = planPrompt(request.goal, request.project.config.settings, await request.existing());
  const first = await askPlanner(context, request, prompt);
  if (first.value === undefined) {
    const faults: Fault[] = [{ task: null, severity: 'error', message: noPlan(first) }];
    return { files: [], questions: [], faults, usage: first.usage, failure: first.failure };
  }
  // No planner can mend a set-up that fails, so that fault is not sent back.
  const untried: Fault = { task: null, severity: 'warning', message: `no verify was tried, since ${first.setupFault}` };
  const settled = (plan: CheckedPlan, usage?: Usage): CheckedPlan & { usage?: Usage } => ({
    ...plan,
    faults: first.setupFault ? [...plan.faults, untried] : plan.faults,
    usage,
  });
  const tried = first.setupFault ? undefined : new Map<string, string | undefined>();
  const plan = await examine(context, request, first.value, tried);
  if (plan.faults.length === 0 || overspent(settings, { task: first.usage })) return settled(plan, first.usage);

  request.onNotice?.(`Sending ${count(plan.faults.length, 'fault')} back to the planner`);
  const again = first.session ? faultsPrompt(plan.faults) : `${prompt}\n\n${faultsPrompt(plan.faults, first.value)}`;
  const second = await askPlanner(context, request, again, first.session);
  const usage = totalUsage([first.usage, second.usage]);
  const mended = second.value && (await examine(context, request, second.value, tried));
  if (mended && (isUsable(mended) || !isUsable(plan))) return settled(mended, usage);
  request.onNotice?.(`The first plan stands, since ${mended ? 'the second has errors' : noPlan(second)}`);
  return settled(plan, usage);
}

function askPlanner(
  context: AttemptContext,
  { agent }: PlanRequest,
  prompt: string,
  resume?: Session,
): Promise<Run<Answer> & { setupFault?: string }> {
  const { base, settings } = context.task;
  return inCleanCheckout(context, base, 'planner', async (worktree, failure) => {
    const setupFault = failure && oneLine(context.redact(`set-up fails: \`${failure.command}\` ${failure.ending}`));
    const call = { agent, model: settings.model, worktree, resume, prompt: context.redact(prompt) };
    const run = await ask(context, { ...call, role: 'planner', access: 'write', schema: answerSchema });
    // The checkout's path dies with it, and a secret may be whole only once the control characters are out.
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

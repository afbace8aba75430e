export { accept } from './commands/accept.js';
export { cancel } from './commands/cancel.js';
export { type Cleaned, type CleanOptions, clean } from './commands/clean.js';
export { type DiffOptions, diff, type TaskDiff } from './commands/diff.js';
export { type DropOptions, type Dropped, drop } from './commands/drop.js';
export { type ExecOptions, exec } from './commands/exec.js';
export { type LandOptions, land } from './commands/land.js';
export { type LogLine, type LogsOptions, logs } from './commands/logs.js';
export { pause } from './commands/pause.js';
export { type Plan, type PlannedTask, type PlanOptions, plan } from './commands/plan.js';
export { type Inspection, inspectRelay, listSessions, type SessionList } from './commands/relay/list.js';
export { openAgent, relay } from './commands/relay/open.js';
export { type Preview, type PreviewOptions, previewRelay } from './commands/relay/preview.js';
export { previewTakeOver, type TakeOverOptions, takeOver } from './commands/relay/take-over.js';
export {
  type AgentsView,
  type ReportOptions,
  type ReportTask,
  type ReportView,
  report,
  reportAgents,
} from './commands/report.js';
export { type Resumed, resume } from './commands/resume.js';
export { type RetryOptions, retry } from './commands/retry.js';
export { run } from './commands/run.js';
export { type StatusView, status } from './commands/status.js';
export { type Stopped, stop } from './commands/stop.js';
export { type DryRun, planSubmit, submit } from './commands/submit.js';
export { type VerifyOptions, verify } from './commands/verify.js';
export { wait } from './commands/wait.js';
export { type WorkerOptions, worker } from './commands/worker.js';
export { loadEnvFile } from './config/env-file.js';
export { configSchema } from './config/json-schema.js';
export { type ErrorKind, type Problem, SwarmError } from './error/swarm-error.js';
export type { Held, HoldReason, Landing } from './land/landing.js';
export type { Watching } from './publish/follow.js';
export type { Notice } from './publish/notices/notice.js';
export type { AttemptView, RunView, Skipped, TaskView } from './publish/views.js';
export type { SessionChoice, SessionView } from './relay/sessions/select.js';
export type { AgentRecord } from './report/agents.js';
export type { CandidateView } from './report/candidates.js';
export { type Diagnosis, type DoctorOptions, doctor } from './setup/doctor/doctor.js';
export type { Result as DoctorResult } from './setup/doctor/result.js';
export { init } from './setup/init.js';
export { type NewOptions, newTasks, type Written } from './setup/new/new-tasks.js';
export { listTemplates, type TemplateList } from './setup/new/templates.js';
export {
  type Installed,
  listSchedules,
  type Removed,
  type RemoveOptions,
  removeSchedules,
} from './setup/schedule/crontab.js';
export { type Scheduled, type ScheduleOptions, schedule } from './setup/schedule/schedule.js';
export { writeSchema } from './setup/schema.js';
export type { SubmitOptions } from './sources/prepare.js';
export type { ProjectOptions } from './store/project.js';
export type { Selection } from './store/select.js';
export type { Outcome, Proof } from './task/attempt.js';
export type { Finding, FindingCode } from './task/finding.js';
export type { Defect, FlagRuling, Mutants, Requirement, Review, ReviewCost } from './task/review.js';
export type { FailureReason, Wait } from './task/task.js';
export type { Usage } from './task/usage.js';
export { type UiOptions, ui } from './web/serve.js';

import { lstat, mkdir, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { attemptInPlace } from '../attempt/in-place.js';
import { requireTools } from '../attempt/required-tools.js';
import { loadConfig } from '../config/load-config.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { currentBranch } from '../git/branches.js';
import { resolveBase } from '../git/refs.js';
import { openRepository } from '../git/repository.js';
import { newMark } from '../process/mark.js';
import { type News, noticeOf, rowOf } from '../publish/notices/notice.js';
import { sendNow } from '../publish/notices/post.js';
import { type TaskFiles, writeWhole } from '../publish/status-files.js';
import { describeTask, type RunView } from '../publish/views.js';
import { secretValues } from '../redact/known-secrets.js';
import { createRedactor } from '../redact/redact.js';
import { renderHandoff } from '../report/handoff.js';
import { renderStatus, type Whereabouts } from '../report/status-file.js';
import { readTask } from '../sources/files/read-tasks.js';
import type { ProjectOptions } from '../store/project.js';
import { emptyDetail } from '../task/attempt.js';
import { originOf } from '../task/origin.js';
import { newId, newTask, type TaskSummary } from '../task/task.js';
import { advance, begin, conclude } from '../task/transitions.js';

const noticeDeadlineMs = 4000;

export interface ExecOptions extends Omit<ProjectOptions, 'project'> {
  task: string;
  handoff: string;
  status: string;
  signal?: AbortSignal;
}

/** One judged attempt in the current worktree, without Redis. Whatever goes wrong, both files are written. */
export async function exec(options: ExecOptions): Promise<RunView> {
  const cwd = resolve(options.cwd ?? '.');
  const file = resolve(cwd, options.task);
  const files: TaskFiles = {
    handoffFile: await outputPath(cwd, options.handoff),
    statusFile: await outputPath(cwd, options.status),
  };
  if (new Set([await realpath(file).catch(() => file), files.handoffFile, files.statusFile]).size < 3) {
    throw new SwarmError('input', { message: 'The task, the handoff and the status must be three different files' });
  }
  const redact = createRedactor(secretValues(process.env));
  const where: Whereabouts = { branch: 'none', worktree: cwd };
  const detail = emptyDetail();
  let task: TaskSummary = unread(file);
  try {
    const repo = await openRepository(cwd);
    Object.assign(where, { branch: (await currentBranch(repo)) ?? 'HEAD', worktree: repo.cwd });
    const spec = await readTask(file, { cwd, root: repo.cwd, config: await loadConfig(repo.cwd) });
    const settings = { ...spec.settings, attempts: 1, candidates: 1, agents: spec.settings.agents.slice(0, 1) };
    const queued = newTask(
      { ...spec, title: redact(spec.title), settings },
      { run: '', place: 0, pinned: await resolveBase(repo, 'HEAD'), origin: originOf(repo) },
    );
    task = queued;
    await requireTools(settings, repo.cwd);

    const owner = { worker: 'exec', token: 'exec' };
    const agent = settings.agents[0]?.name ?? '';
    const place = { agent, base: queued.base, clone: repo.clone, worktree: repo.cwd, mark: newMark() };
    const running = advance(owner, 'agent')(begin(owner, place)(queued) ?? queued) ?? queued;
    if (await isReplaceable(files.statusFile)) await writeWhole(files.statusFile, renderStatus(running, where));
    const signal = options.signal ?? new AbortController().signal;
    const ownFiles = Object.values(files);
    const ending = await attemptInPlace({ repo, task: running, text: spec.text, ownFiles, signal }, detail);
    task = conclude(owner, ending)(running) ?? running;
  } catch (error) {
    task = { ...task, state: { kind: 'failed', reason: 'setup_failed', cause: redact(messageOf(error)) } };
  }
  task = { ...task, updatedAt: new Date().toISOString() };
  await writeOutput(files.handoffFile, renderHandoff(task, detail, where));
  await writeOutput(files.statusFile, renderStatus(task, where));

  const news: News = { event: 'task', run: null, task: { ...rowOf(task), branch: null, next: null } };
  await sendNow(noticeOf(task.id, null, news), noticeDeadlineMs, options.onNotice);
  return { schema: 1, run: null, skipped: [], tasks: [{ ...describeTask(task, files), branch: null }] };
}

/** What can be said of a task before its file has been read. */
function unread(file: string): TaskSummary {
  const { name } = parse(file);
  const now = new Date().toISOString();
  const times = { submittedAt: now, updatedAt: now };
  return { id: newId(name), name, title: name, file, base: '', ...times, state: { kind: 'queued' }, attempts: [] };
}

async function outputPath(cwd: string, path: string): Promise<string> {
  const file = resolve(cwd, path);
  try {
    await mkdir(dirname(file), { recursive: true });
    if ((await stat(file).catch(() => undefined))?.isDirectory()) throw new Error('it is a folder');
    return join(await realpath(dirname(file)), basename(file));
  } catch (error) {
    throw new SwarmError('input', { file: path, message: `Cannot write here (${messageOf(error)})` });
  }
}

/** A pipe, a device such as /dev/null, or a link to a file yet to be made is written to, never replaced. */
async function isReplaceable(file: string): Promise<boolean> {
  const target = await stat(file).catch(() => undefined);
  return target ? target.isFile() : (await lstat(file).catch(() => undefined)) === undefined;
}

async function writeOutput(file: string, text: string): Promise<void> {
  await ((await isReplaceable(file)) ? writeWhole(file, text) : writeFile(file, text));
}

import { loadConfig } from '../config/load-config.js';
import type { Project } from '../store/project.js';
import { originOf } from '../task/origin.js';
import type { Only } from './line-up.js';
import type { Suite } from './suites.js';
import type { Target } from './target.js';

export interface LandSettings {
  /** Default: the branch that the tasks were based on. */
  onto?: string;
  only?: Only;
  /** Take also the completed tasks and the fixes that are not ready. Unless this is false, a named task is taken anyway. */
  all?: boolean;
  /** Have held tasks fixed on the landed tip, and land again until each has landed or failed. */
  fix?: boolean;
  /** False: start no background worker for the fixes. */
  start?: boolean;
  /** Push the branch, and open a pull request. */
  pr?: boolean;
  /** Gets progress messages, which need not be kept once the landing has ended. Default: `onNotice`. */
  onProgress?: (message: string) => void;
  signal?: AbortSignal;
}

/** What every step of one landing works with. */
export interface LandContext extends Project {
  target: Target;
  /** The project's checks and settings, as they are today. */
  suite: Suite;
  signal: AbortSignal;
  onProgress(message: string): void;
}

export async function openLanding(project: Project, target: Target, settings: LandSettings): Promise<LandContext> {
  const { signal = new AbortController().signal, onProgress = project.notice } = settings;
  const suite = { settings: (await loadConfig(project.repo.cwd)).settings, origin: originOf(project.repo) };
  return { ...project, target, suite, signal, onProgress };
}

import { flagsFrom } from '../flags/raise-flags.js';
import { settingEdits } from '../flags/setting-edits.js';
import { findMutations } from '../mutants/find-mutations.js';
import { includesNewTest } from '../mutants/new-tests.js';
import { compareTests } from './compare-tests.js';
import { splitInlineTests } from './inline-tests.js';
import { readObjectSettings } from './object-settings.js';
import { addedSuppressions } from './suppressions.js';

/** What the syntax thread can do. A job is a function whose arguments and result are plain data. */
export const jobs = {
  addedSuppressions,
  compareTests,
  findMutations,
  includesNewTest,
  flagsFrom,
  readObjectSettings,
  settingEdits,
  splitInlineTests,
};

export type Jobs = typeof jobs;

export interface JobRequest {
  name: keyof Jobs;
  args: unknown[];
}

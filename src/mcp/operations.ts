export { cancel } from '../commands/cancel.js';
export { diff } from '../commands/diff.js';
export { land } from '../commands/land.js';
export { logs } from '../commands/logs.js';
export { report } from '../commands/report.js';
export { retry } from '../commands/retry.js';
export { status } from '../commands/status.js';
export { submit } from '../commands/submit.js';
export { projectSettings, vetEnvironment, vetRetry } from './guards.js';

import { secretValues } from '../redact/known-secrets.js';
import { createRedactor, type Redact } from '../redact/redact.js';
import { type Connected, type Opening, withConnected } from './connected.js';

export type { Opening, ProjectOptions } from './connected.js';

export interface Project extends Connected {
  /** Hides what looks like a secret, and the secrets in this process's environment. */
  redact: Redact;
}

export function withProject<T>(options: Opening, work: (project: Project) => Promise<T>): Promise<T> {
  return withConnected(options, (connected) =>
    work({ ...connected, redact: createRedactor(secretValues(process.env)) }),
  );
}

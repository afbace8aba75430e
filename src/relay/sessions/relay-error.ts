import { type Problem, SwarmError } from '../../error/swarm-error.js';

const exitCodes = { no_session: 1, no_program: 127 } as const;

/** The relay commands have exit codes of their own, which scripts around `codex-claude-relay` rely on. */
export class RelayError extends SwarmError {
  readonly exitCode: number;

  constructor(reason: keyof typeof exitCodes, ...problems: Problem[]) {
    super(reason === 'no_program' ? 'missing' : 'input', ...problems);
    this.exitCode = exitCodes[reason];
  }
}

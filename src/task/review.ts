import type { Usage } from './usage.js';

/** What a reviewer said of a result, and what swarm made of it. All text in it is redacted. */
export interface Review {
  agent: string;
  /** `unavailable`: it gave no usable answer, so it approved nothing. */
  verdict: 'approved' | 'rejected' | 'unavailable';
  requirements: Requirement[];
  defects: Defect[];
  flags: FlagRuling[];
  notes: string[];
  /** An earlier review rejected the very same files, for the same task. */
  wasRejected?: boolean;
}

export interface Requirement {
  /** Words of the task, as the reviewer gave them. */
  quote: string;
  met: boolean;
  evidence: string;
}

export interface Defect {
  path: string;
  line: number | null;
  what: string;
  repro: string | null;
  /** The reviewer's checkout, if `repro` names it. It stands for whichever checkout the repro runs in. */
  root?: string;
  /** An earlier review found it, and this one did not name it. */
  isEarlier?: boolean;
  /** Whether swarm ran `repro`, and it started and failed. */
  reproduced: boolean;
  /** The end of what it printed then. */
  output?: string;
}

/** A measured fact that may be fine, depending on the task. */
export interface Flag {
  id: `f${number}`;
  kind: 'test_edit' | 'rigged' | 'no_change' | 'protected' | 'untested';
  message: string;
  paths: string[];
}

export interface FlagRuling {
  id: string;
  kind: string;
  /** The fact that swarm measured. */
  message: string;
  justified: boolean;
  why: string;
}

/** What an attempt's review took, over all its tries. It is kept apart from the author's. */
export interface ReviewCost {
  usage?: Usage;
  durationMs: number;
}

/** How the checks fared on the changed lines, broken on purpose. */
export interface Mutants {
  caught: number;
  survived: { path: string; line: number; change: string }[];
}

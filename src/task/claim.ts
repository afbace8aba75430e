/** What an author says of its work, read once from its report or from its answer in JSON. */
export interface Claim {
  outcome: 'done' | 'partial' | 'blocked';
  summary: string;
  /** As the author wrote them. */
  files: string[];
  /** `result` is absent where a plain report tells it in words of its own. */
  validation: { command: string; result?: 'passed' | 'failed' | 'not_run' }[];
  /** The worst first. */
  risks: string[];
  questions?: string[];
  commit_message?: string;
  /** A plain report's own text, which says more than the lists do. */
  sections?: Sections;
}

/** The Markdown under each of a report's four headings. */
export interface Sections {
  summary: string;
  filesChanged: string;
  validation: string;
  risks: string;
}

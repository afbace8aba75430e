import type { Allowance } from '../../config/settings.js';
import type { Finding, FindingCode } from '../../task/finding.js';
import type { Flag, FlagRuling } from '../../task/review.js';

export type RaisedFlag = Omit<Flag, 'id'>;

type Weight = Finding['severity'] | 'note';

const policy: Record<Flag['kind'], { code: FindingCode } & Record<'justified' | 'unjustified' | 'noRuling', Weight>> = {
  test_edit: { code: 'tests_weakened', justified: 'note', unjustified: 'error', noRuling: 'warning' },
  rigged: { code: 'tests_weakened', justified: 'warning', unjustified: 'error', noRuling: 'error' },
  no_change: { code: 'no_change', justified: 'note', unjustified: 'error', noRuling: 'error' },
  protected: { code: 'protected_changed', justified: 'warning', unjustified: 'error', noRuling: 'warning' },
  untested: { code: 'untested_change', justified: 'note', unjustified: 'warning', noRuling: 'warning' },
};

/** Merges the flags of each kind into one, and numbers them. */
export function numberFlags(raised: RaisedFlag[]): Flag[] {
  return [...new Set(raised.map(({ kind }) => kind))].map((kind, index) => {
    const alike = raised.filter((flag) => flag.kind === kind);
    const message = [...new Set(alike.map((flag) => flag.message))].join('. ');
    return { id: `f${index + 1}`, kind, message, paths: [...new Set(alike.flatMap(({ paths }) => paths))] };
  });
}

/** What the flags mean for the verdict. A note is shown, and never holds a result back. */
export function weighFlags(
  flags: Flag[],
  allow: Allowance[],
  rulings: Pick<FlagRuling, 'id' | 'justified' | 'why'>[] = [],
): { findings: Finding[]; notes: string[] } {
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const { id, kind, paths, message: facts } of flags) {
    if (kind === 'no_change' && allow.includes('no-change')) continue;
    const ruling = rulings.find((each) => each.id === id);
    const { code, ...weights } = policy[kind];
    const weight = weights[ruling === undefined ? 'noRuling' : ruling.justified ? 'justified' : 'unjustified'];
    const message = ruling ? `${facts}. The reviewer: ${ruling.why.replace(/\s+/g, ' ').trim()}` : facts;
    const isAllowed = code === 'tests_weakened' && allow.includes('test-edits');
    if (weight === 'note') notes.push(message);
    else
      findings.push({ code, severity: isAllowed ? 'warning' : weight, message, ...(paths[0] && { path: paths[0] }) });
  }
  return { findings, notes };
}

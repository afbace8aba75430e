import type { VNode } from 'preact';
import { candidateCells, candidateHeadings } from '../../../report/candidates.js';
import type { TaskInspection } from '../../inspect.js';

interface Props {
  task: TaskInspection;
  /** Of the attempt on screen. */
  number: number;
  onChoose(number: number): void;
}

/** A column for each candidate. Its heading puts that candidate's attempt on screen. */
export function Candidates({ task: { candidates }, number, onChoose }: Props): VNode | null {
  if (candidates.length === 0) return null;
  const columns = candidates.map((one) => candidateCells(one, String));
  const rows = [...candidateHeadings.entries()].filter(([at]) => at > 0 && columns.some((cells) => cells[at] !== '–'));
  return (
    <details class="candidates" open>
      <summary>Candidates</summary>
      <table>
        <thead>
          <tr>
            <td />
            {candidates.map(({ candidate, attempt, chosen }) => (
              <th key={candidate} scope="col">
                <button type="button" aria-pressed={attempt === number} onClick={() => onChoose(attempt)}>
                  Candidate {candidate} {chosen && <b class="green">result</b>}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([at, heading]) => (
            <tr key={heading}>
              <th scope="row">{heading}</th>
              {columns.map((cells, index) => (
                <td key={index}>{cells[at]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

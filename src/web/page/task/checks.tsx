import type { VNode } from 'preact';
import { describeDuration, tally } from '../../../report/wording.js';
import type { CheckResult, Standing } from '../../../task/check-result.js';
import type { AttemptInspection } from '../../inspect.js';
import { Badge } from '../parts.js';
import type { Tone } from '../tones.js';

const standings: Record<Standing, [Tone, string]> = {
  proves: ['green', 'passes, and fails without the change'],
  passed: ['green', 'passes'],
  failed: ['red', 'fails'],
  inconclusive: ['amber', 'a failure on the base hides the change'],
  already_failing: ['amber', 'fails on the base too'],
  hollow: ['amber', 'ran no tests'],
  not_run: ['grey', 'no changed file is in its paths'],
};

const logged: Record<string, [Tone, string]> = {
  passed: ['green', 'passed in the agent’s log'],
  failed: ['red', 'failed in the agent’s log'],
  unclear: ['grey', 'unclear in the agent’s log'],
  unseen: ['amber', 'not in the agent’s log'],
};

/** The checks that swarm ran, and what the agent's log shows of the commands that it reported. */
export function Checks({ attempt }: { attempt: AttemptInspection }): VNode {
  const { checks, validation = [], outcome } = attempt;
  const isJudged = outcome === 'verified' || outcome === 'rejected';
  return (
    <>
      {checks.length === 0 && <p class="quiet">{isJudged ? 'No check ran.' : 'No check had finished.'}</p>}
      {checks.length > 0 && !isJudged && <p class="quiet">These had finished when the attempt ended.</p>}
      <CheckList of={checks} opensFailures />
      {validation.map(({ command, logged: result }, index) => {
        const [tone, words] = logged[result] ?? [];
        return (
          tone && (
            <p key={index} class="logged">
              <span class="path">{command}</span> <Badge tone={tone}>{words}</Badge>
            </p>
          )
        );
      })}
    </>
  );
}

export function CheckList({ of: results, opensFailures }: { of: CheckResult[]; opensFailures?: boolean }): VNode[] {
  return results.map((result, index) => (
    <Check key={index} {...result} open={opensFailures && result.standing === 'failed'} />
  ));
}

function Check({ check, runs, standing, tests, open }: CheckResult & { open?: boolean }): VNode {
  const [tone, words] = standings[standing];
  return (
    <details class="box" open={open}>
      <summary>
        <span class="path">{check.run}</span> <Badge tone={tone}>{words}</Badge> <small>{tally({ ...tests })}</small>
      </summary>
      {runs.map(({ passed, ending, durationMs, output }, index) => (
        <details key={index} class="run" open={index === runs.length - 1}>
          <summary>
            {index === 0 ? 'Run' : 'Rerun'}: {passed ? 'passed' : ending} in {describeDuration(durationMs)}
          </summary>
          <pre class="output">{output.trim() || 'It printed nothing.'}</pre>
        </details>
      ))}
    </details>
  );
}

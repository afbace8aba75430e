import type { VNode } from 'preact';
import type { AttemptInspection } from '../../inspect.js';
import { Empty } from '../parts.js';

/** The whole prompt. What sets a retry apart comes after the rules and the task, so those start folded. */
export function Prompt({ attempt: { prompt, number } }: { attempt: AttemptInspection }): VNode {
  if (!prompt)
    return <Empty title="No prompt is kept">The agent has not started, or the logs were cleaned away.</Empty>;
  const newsAt = number > 1 ? prompt.indexOf('\n# Earlier attempts\n') : -1;
  if (newsAt < 0) return <pre class="output">{prompt}</pre>;
  return (
    <>
      <details class="box">
        <summary>The rules and the task</summary>
        <pre class="output">{prompt.slice(0, newsAt)}</pre>
      </details>
      <h3>What this retry was told</h3>
      <pre class="output">{prompt.slice(newsAt + 1)}</pre>
    </>
  );
}

import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../../report/wording.js';
import { keptLines, type LogBatch } from '../../messages.js';
import { Command, Empty, Failure } from '../parts.js';
import { listen, taskPath } from '../server.js';

const nothing: LogBatch = { lines: [], total: 0 };
const nearTheEndPx = 40;

/** Follows its end, unless the reader has scrolled away from there. */
export function Log({ id, attempt }: { id: string; attempt: number }): VNode {
  const [{ lines, total, end }, setLog] = useState(nothing);
  const box = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useEffect(
    () =>
      listen<LogBatch>(`${taskPath(id, attempt)}/log`, {
        onOpen: () => setLog(nothing),
        onMessage: (batch, stop) => {
          setLog((log) => ({ ...batch, lines: [...log.lines, ...batch.lines].slice(-keptLines) }));
          if (batch.end) stop();
        },
      }),
    [id, attempt],
  );
  useLayoutEffect(() => {
    if (isFollowing.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { scrollHeight, scrollTop, clientHeight } = currentTarget;
    isFollowing.current = scrollHeight - scrollTop - clientHeight < nearTheEndPx;
  };

  if (end?.error) return <Failure message={end.error} />;
  if (total === 0) return <Empty title="Waiting for output" />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with focus.
    <div ref={box} class="log" role="log" aria-label="Log" aria-live="off" tabIndex={0} onScroll={onScroll}>
      {total > lines.length && (
        <p class="omitted">
          {count(total - lines.length, 'earlier line')} would slow the page.{' '}
          <Command text={`swarm logs ${id} --attempt ${attempt}`} />
        </p>
      )}
      {[...byStep(lines)].map(([step, stretches]) => (
        <div key={step}>
          <h3>
            {step}
            {[...new Set(stretches.flatMap(({ stream }) => stream ?? []))].map((stream) => (
              <small key={stream} data-stream={stream}>
                {stream}
              </small>
            ))}
          </h3>
          <pre>
            {stretches.map(({ stream, text }, index) => (
              <span key={index} data-stream={stream} title={stream}>
                {text}
              </span>
            ))}
          </pre>
        </div>
      ))}
    </div>
  );
}

/** Lines in a row from one of a step's logs. Its main output has no `stream`. */
interface Stretch {
  stream?: string;
  text: string;
}

/** A step's logs, such as `agent`, `agent.err` and `agent.services`, grow at the same time, and so share a heading. */
function byStep(lines: LogBatch['lines']): Map<string, Stretch[]> {
  const steps = new Map<string, Stretch[]>();
  for (const { source, text } of lines) {
    const [step = source, suffix] = source.split('.');
    const stream = suffix === 'err' ? 'stderr' : suffix;
    const stretches = steps.get(step) ?? [];
    const last = stretches.at(-1);
    if (last && last.stream === stream) last.text += `${text}\n`;
    else stretches.push({ stream, text: `${text}\n` });
    steps.set(step, stretches);
  }
  return steps;
}

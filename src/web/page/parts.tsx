import type { UseQueryResult } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Tone } from './tones.js';

export function Badge({ tone, title, children }: { tone: Tone; title?: string; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

const longestWholeName = 16;
const keptEnding = 12;
const graphemes = new Intl.Segmenter();

/** Where there is no room, a name loses its middle: those of one batch often differ only at one end. */
export function Name({ name, title }: { name: string; title?: string }): VNode {
  const letters = Array.from(graphemes.segment(name), ({ segment }) => segment);
  const ending = letters.length > longestWholeName ? letters.slice(-keptEnding).join('') : '';
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: or its button's name would have a gap between the two parts.
    <b class="name" title={title} aria-label={name} dir="auto">
      <span>{name.slice(0, name.length - ending.length)}</span>
      <span>{ending}</span>
    </b>
  );
}

export function Lines({ insertions, deletions }: { insertions: number; deletions: number }): VNode {
  return (
    <span class="lines">
      <span class="green">+{insertions}</span> <span class="red">−{deletions}</span>
    </span>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <b>{title}</b>
      {children && <p class="quiet">{children}</p>}
    </div>
  );
}

export function Failure({ message }: { message: string }): VNode {
  return (
    <p class="callout red" role="alert">
      {message}
    </p>
  );
}

/** What was last read stays in view when a later read fails. */
export function Loaded<Data>(props: { query: UseQueryResult<Data>; children: (data: Data) => VNode }): VNode {
  const { data, error } = props.query;
  if (data !== undefined) return props.children(data);
  if (error) return <Failure message={error.message} />;
  return (
    <p class="loading" role="status">
      Loading…
    </p>
  );
}

export function Command({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState<string>();
  return (
    <span class="command">
      <code>{text}</code>
      <button type="button" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
        {copied === text ? 'Copied' : 'Copy'}
      </button>
    </span>
  );
}

/** The start of a list that may be thousands long, and a button for more. */
export function ShowMore<Item>(props: {
  of: Item[];
  step?: number;
  children: (items: Item[]) => ComponentChildren;
}): VNode {
  const [shown, setShown] = useState(props.step ?? 30);
  const rest = props.of.length - shown;
  return (
    <>
      {props.children(props.of.slice(0, shown))}
      {rest > 0 && (
        <button type="button" class="more" onClick={() => setShown(shown * 2)}>
          Show {Math.min(shown, rest)} more of {rest}
        </button>
      )}
    </>
  );
}

import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { OwnerNote } from '../../../task/notes.js';

/** Parsing nested Markdown can take more than linear time. */
const longestParsed = 20_000;

/**
 * Somebody else's text, with every character as it was typed: what looks like markup may be a glob, a path or a diff.
 * Markdown only picks the typeface of code and headings, and the indent of list items.
 */
export function Prose({ text }: { text: string }): VNode {
  const content = useMemo(
    () => (text.length > longestParsed ? text : drawRange(fromMarkdown(text), text, [0, text.length])),
    [text],
  );
  return <div class="prose">{content}</div>;
}

type Range = [number, number];

function drawRange(parent: Nodes, source: string, [start, end]: Range): ComponentChildren {
  const parts: ComponentChildren[] = [];
  let at = start;
  for (const node of 'children' in parent ? parent.children : []) {
    const from = Math.max(at, node.position?.start.offset ?? at);
    const to = Math.max(from, Math.min(end, node.position?.end.offset ?? from));
    parts.push(source.slice(at, from), styled(node, drawRange(node, source, [from, to])));
    at = to;
  }
  return [...parts, source.slice(at, end)];
}

function styled({ type, position }: Nodes, content: ComponentChildren): ComponentChildren {
  const isAtMargin = position?.start.column === 1;
  if (type === 'heading') return <b>{content}</b>;
  if (type === 'listItem' && isAtMargin) return <span class="item">{content}</span>;
  if (type !== 'code' && type !== 'inlineCode') return content;
  return <code class={type === 'code' && isAtMargin ? 'block' : undefined}>{content}</code>;
}

/** An answer, hint or comment that has become part of a task. */
export function drawOwnerNote({ at, text, questions = [], revises }: OwnerNote): VNode {
  const title = revises
    ? 'You asked for'
    : questions.length > 0
      ? `Your answer to: ${questions.join(' ')}`
      : 'Your note';
  return (
    <p key={at} class="callout blue owner-note">
      <b>{title}</b>
      {text}
    </p>
  );
}

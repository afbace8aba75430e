import { secretItems } from './lists.js';
import { type Secrecy, secrecyOf, suggestsSecret } from './names.js';
import { nextMatch, type Span } from './spans.js';
import { isReference } from './values.js';

/** What a numbered listing or a container's log puts before a line. */
export const gutter = String.raw`(?: {0,8}\d{1,7}[→\t:-]|[\w.-]{1,60} {1,20}\| )?`;

const indentation = String.raw`(?<indent>[ \t+-]{0,200})`;
const margin = `(?<gutter>${gutter})${indentation}`;
const blockMark = String.raw`[|>][+\d-]{0,2}`;
const lineEnd = String.raw`[ \t]{0,40}(?:#.{0,200})?$`;
const name = String.raw`["']?(?<name>\w[\w.-]{0,80})["']?`;
const label = String.raw`(?<label>\{? ?["']?(?:parameter)?(?:name|key)["']? ?[:=] ?)`;
const opens = String.raw` ?[:=] {0,40}(?:(?<block>${blockMark})|\[)?`;
const opener = new RegExp(`^${margin}(?:(?:export|const) )?${label}?${name}(?<opens>${opens})?,?${lineEnd}`, 'gim');
const afterGutter = new RegExp(`^${margin}`);
const indented = new RegExp(`^${indentation}`);
const valueLine = new RegExp(
  String.raw`^["']?(?:parameter)?value["']? ?[:=] {0,40}(?:(?<block>${blockMark})${lineEnd}|(?<quote>["'])(?<quoted>.*)\k<quote>|(?<bare>\S.*))`,
  'di',
);

/** A line that names a secret, and leaves the value to later lines. */
interface Opening {
  form: 'block' | 'items' | 'pair';
  /** Without one above, what looks like a gutter is the start of the value. */
  hasGutter: boolean;
  indent: number;
  name: string;
  secrecy: Secrecy;
}

/**
 * Finds values on the lines below their name: a YAML block, a list, or the `value` after a `name`.
 * The finder takes whole lines, and remembers from one call to the next what is open.
 */
export function valuesBelow(): (text: string) => Span[] {
  let open: Opening | undefined;
  return (text) => {
    const spans: Span[] = [];
    for (let at = 0; at < text.length; ) {
      const end = open ? nextMatch(text, /\r?\n|\r$/g, at) : at;
      const below = open && readBelow(open, text.slice(at, end));
      if (below) {
        for (const span of below.spans) spans.push({ start: at + span.start, end: at + span.end });
        open = below.open;
      } else {
        opener.lastIndex = at;
        const match = opener.exec(text);
        open = match ? openingOf(match) : undefined;
        if (!match) break;
      }
      at = text.indexOf('\n', below ? end : opener.lastIndex) + 1 || text.length;
    }
    return spans;
  };
}

function openingOf(match: RegExpExecArray): Opening | undefined {
  const { gutter, indent = '', label, name = '', opens, block } = match.groups ?? {};
  const secrecy = label || opens ? secrecyOf(name) : 'none';
  const form = label ? 'pair' : block ? 'block' : 'items';
  return secrecy === 'none' ? undefined : { form, hasGutter: Boolean(gutter), indent: indent.length, name, secrecy };
}

/** Undefined if the line is no part of what is open. */
function readBelow(open: Opening, line: string): { spans: Span[]; open?: Opening } | undefined {
  const { 0: lead = '', groups: { indent = '' } = {} } = (open.hasGutter ? afterGutter : indented).exec(line) ?? {};
  const content = line.slice(lead.length);
  const hidden = (start: number, end: number): Span[] => {
    const value = content.slice(start, end);
    const isSecret =
      value !== '' && !isReference(value) && (open.secrecy !== 'maybe' || suggestsSecret(open.name, value));
    return isSecret ? [{ start: lead.length + start, end: lead.length + end }] : [];
  };
  if (content === '') return { spans: [], open };
  if (open.form === 'pair') {
    const { block, quoted, bare } = valueLine.exec(content)?.indices?.groups ?? {};
    if (block) return { spans: [], open: { ...open, form: 'block', indent: indent.length } };
    // With a comma, a bare word is a variable in code.
    const value = quoted ?? (content.endsWith(',') ? undefined : bare);
    return value && { spans: hidden(...value) };
  }
  if (indent.length <= open.indent) return undefined;
  if (open.form === 'block') return { spans: hidden(0, content.length), open };
  // A mapping's entries have names of their own.
  if (/:(?:\s|$)/.test(content)) return undefined;
  return { spans: secretItems(line, lead.length, open.name, open.secrecy), open };
}

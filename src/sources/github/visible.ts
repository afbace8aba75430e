import type { Definition, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { plain } from '../../report/markdown.js';

type Cut = [start: number, end: number, instead?: string];

const invisible = /[\p{Default_Ignorable_Code_Point}\p{Cf}]+/gu;
/** Emoji and some scripts need these, one at a time. */
const joiner = /^(?:\uFE0F?\u200D|\u200C|\uFE0F)$/;
/** A comment or a tag, but for the tags that GitHub's Markdown shows as text. One that is never closed runs to the end. */
const markup =
  /<!--.*?(?:(?<closed>-->)|$)|<(?!\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)(?:[ \t\n>]|\/>))[a-z/!?](?:"[^"]*(?:"|$)|'[^']*(?:'|$)|[^'">])*(?:(?<ended>>)|$)/gis;
/** Elements whose content a page does not show. */
const unshown = /^<(script|style|template|noscript|noembed|noframes|iframe|svg|math|video|rp)(?=[\s/>])/i;
/** Without it, part of a task would pass for the whole. */
const restHidden = '(the rest is hidden by HTML that is never closed)';

/**
 * Markdown without the parts that GitHub does not show, since whoever approved it has not read those. Code is shown
 * as it is, so it stays whole.
 */
export function visibleText(markdown: string): string {
  const source = markdown.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
  const nodes: Nodes[] = [fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] })];
  for (const node of nodes) if ('children' in node) for (const child of node.children) nodes.push(child);
  const definitions = new Map(
    nodes.toReversed().flatMap((it) => (it.type === 'definition' ? [[it.identifier, it]] : [])),
  );
  const cuts = nodes.flatMap((node) => cutsOf(node, source, definitions)).sort(([a], [b]) => a - b);
  let [text, at] = ['', 0];
  for (const [start, end, instead = ''] of cuts) {
    if (start >= at) text += source.slice(at, start) + instead;
    at = Math.max(at, end);
  }
  // Only now: without an invisible character, a line may parse otherwise than it did on GitHub.
  return visibleCharacters(text + source.slice(at)).trim();
}

export function visibleCharacters(text: string): string {
  return plain(text).replace(invisible, (run) => (joiner.test(run) ? run : ''));
}

function cutsOf(node: Nodes, source: string, definitions: Map<string, Definition>): Cut[] {
  const [start, end] = spanOf(node);
  const typed = source.slice(start, end);
  switch (node.type) {
    case 'html':
      return [...typed.matchAll(markup)].map(({ 0: tag, index, groups }): Cut => {
        const from = start + index;
        const isOpen = !groups?.closed && !groups?.ended;
        const to = isOpen ? undefined : endOfHidden(tag, source, from + tag.length);
        return to === undefined ? [from, source.length, restHidden] : [from, to, /^<br\b/i.test(tag) ? ' ' : ''];
      });
    case 'definition':
    case 'footnoteDefinition':
      return [[start, end]];
    case 'image':
    case 'imageReference':
      return [[start, end, '(image)']];
    case 'link':
    case 'linkReference': {
      if (!typed.startsWith('[')) return [];
      const last = node.children.at(-1);
      const url = node.type === 'link' ? node.url : (definitions.get(node.identifier)?.url ?? '');
      return last ? [[spanOf(last)[1], end, `](${/^\S{1,300}$/.test(url) ? url : ''})`]] : [[start, end]];
    }
    case 'code': {
      // All of a fence's first line is hidden. The language's name is worth keeping.
      const [line = '', kept = ''] = /^((?:`{3,}|~{3,}) *(?:[\w+#-]{1,20}(?!\S))?).*/.exec(typed) ?? [];
      return [[start + kept.length, start + line.length]];
    }
    case 'table':
      return node.children.flatMap(({ children }) => children.slice(node.align?.length).map(spanOf));
    case 'text':
      return [...typed.matchAll(/&#(x[\da-f]{1,6}|\d{1,7});/gi)].flatMap(({ 0: entity, 1: code, index }): Cut[] => {
        const letter = String.fromCodePoint(Math.min(Number(`0${code}`), 0x10ffff));
        return visibleCharacters(letter) === '' ? [[start + index, start + index + entity.length]] : [];
      });
    default:
      return [];
  }
}

/** Where the page shows text again, after a tag that ends at `after`. */
function endOfHidden(tag: string, source: string, after: number): number | undefined {
  const name = unshown.exec(tag)?.[1] ?? /^<(\w+)(?=\s)[^>]*\shidden(?=[\s=>])/i.exec(tag)?.[1];
  if (name === undefined) return after;
  const closes = [...source.slice(after).matchAll(new RegExp(`\\n?</${name}\\s*>`, 'gi'))];
  // The last one unless it is empty, since such elements may be nested.
  const close = closes[0]?.index === 0 ? closes[0] : closes.at(-1);
  return close && after + close.index + close[0].length;
}

function spanOf({ position }: Nodes): Cut {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0];
}

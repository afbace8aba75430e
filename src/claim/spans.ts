import type { Nodes } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { toString as textOf } from 'mdast-util-to-string';
import { withoutOctalEscapes } from './pasted-git.js';

export type Span = { kind: 'text' | 'code' | 'citation'; text: string } | { kind: 'link'; text: string; url: string };

// Emphasis would eat the underscores of `__init__.py` and the stars of a glob; HTML, the `<lang>` of a placeholder.
const unwanted = ['attention', 'htmlText', 'htmlFlow', 'autolink', 'definition'];
const blocks = ['list', 'blockQuote', 'codeIndented', 'codeFenced', 'headingAtx', 'thematicBreak'];
const inlineOnly: Options = { extensions: [{ disable: { null: [...unwanted, ...blocks] } }] };

// As in "`Button.tsx` / `.css`".
const siblingExtension = /`([^`\s]{1,300})(\.\w+)` ?[/+] ?`((?:\.test|\.spec)?\.(?:s?css|html|[jt]sx?|h|hpp))`/g;

/**
 * Returns a reader of one line's inline Markdown. The parser is slow to start and quadratic in brackets, so one
 * report gets a budget that fits several thousand links; past it, link syntax is read as punctuation.
 */
export function spanReader(): (line: string) => Span[] {
  let budget = 1_500_000;
  return (line: string): Span[] =>
    plainSpelling(line)
      .split(/【(?:F:)?([^【】†]{1,500})†[^【】]{0,50}】/)
      .flatMap((text, at): Span[] => {
        if (at % 2 === 1) return [{ kind: 'citation', text }];
        if (!/\]\(|``|\\|&#?\w{1,8};/.test(text)) return splitAtBackticks(text);
        const cost = 200 + text.length * Math.max(1, text.split(/[[\]`]/).length / 8);
        if (cost > budget) return splitAtBackticks(text);
        budget -= cost;
        const edges = [/^\s/.test(text), /\s$/.test(text)].map(
          (isSpace): Span => ({ kind: 'text', text: isSpace ? ' ' : '' }),
        );
        return [...edges.slice(0, 1), ...spansOf(fromMarkdown(text, inlineOnly)), ...edges.slice(1)];
      });
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text).normalize('NFC');
  } catch {
    return text;
  }
}

function plainSpelling(line: string): string {
  return withoutOctalEscapes(line)
    .normalize('NFC')
    .replace(/<\/?(?:code|tt|kbd)>/g, '`')
    .replace(/<br ?\/?>|<\/li>/g, ', ')
    .replace(/<\/?(?:b|i|em|strong|ul|ol|li|p|details|summary)>/g, '')
    .replace(/(?<=\S)\\{1,2}(?=[\p{L}\d]|__|\.\w+\\)/gu, '/')
    .replaceAll('\\ ', ' ')
    .replace(siblingExtension, '`$1$2`, `$1$3`')
    .replaceAll('…', '...')
    .replace(/\b(?:file:\/\/(?:localhost)?|vscode:\/\/file|sandbox:)(?=\/)/g, '')
    .replace(/\{([^{}]{0,200}?) (?:=>|->|→) ([^{}]{0,200})\}/g, '{$1,$2}');
}

function splitAtBackticks(text: string): Span[] {
  return text.split(/`([^`]+)`/).map((part, at) => ({ kind: at % 2 === 1 ? 'code' : 'text', text: part }));
}

function spansOf(node: Nodes): Span[] {
  if (node.type === 'inlineCode') return [{ kind: 'code', text: node.value }];
  if (node.type === 'link' || node.type === 'image') {
    return [{ kind: 'link', text: textOf(node), url: percentDecoded(node.url) }];
  }
  return 'children' in node ? node.children.flatMap(spansOf) : [{ kind: 'text', text: textOf(node) }];
}

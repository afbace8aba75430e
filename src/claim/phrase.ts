import { baseOf } from './path-set.js';
import { shapeOf } from './path-shape.js';
import type { Span } from './spans.js';
import { tokensOf, wholeName } from './tokens.js';
import { isKnown, type TreeIndex } from './tree-index.js';

/** A line as its paths and the words around them: `gaps[n]` stands before `names[n]`, and the last gap ends the line. */
export interface Phrase {
  names: Name[];
  gaps: string[];
}

export interface Name {
  text: string;
  /** `quoted` is a path inside a command or a piece of code. */
  form: 'plain' | 'citation' | 'quoted';
}

type NamePart = Name & { isWord?: boolean; isCode?: boolean };
type Part = string | NamePart;

const endsName = /^\s*(?:$|[^\sA-Za-z\d'’]|(?:and|was|added|created|modified|updated|changed|deleted|removed)\b)/;

export function phraseOf(spans: Span[], index: TreeIndex): Phrase {
  const parts = spans.flatMap((span) => partsOf(span, index)).filter((part) => part !== '');
  const names: Name[] = [];
  const gaps: string[] = [];
  let gap = '';
  let isOpening = true;
  for (const [at, part] of parts.entries()) {
    if (typeof part === 'string' || (part.isWord && !standsAsName(part, isOpening, gap, index, parts[at + 1]))) {
      const text = typeof part === 'string' ? part : part.text;
      gap += text;
      isOpening &&= !/\p{L}/u.test(text.replace(/^\W*(?:added|new|created|modified|updated|deleted|removed)\b/i, ''));
    } else {
      names.push({ text: part.text, form: part.form });
      gaps.push(gap);
      gap = '';
      isOpening = true;
    }
  }
  return { names, gaps: [...gaps, gap].map((text) => text.replace(/[*_`"“”]|~~/g, '').replaceAll('’', "'")) };
}

/** "- docs" and "the `docs` folder" name the folder; "docs: fixed a typo" and "updated docs" do not. */
function standsAsName(
  { text, isCode }: NamePart,
  isOpening: boolean,
  gap: string,
  index: TreeIndex,
  next: Part = '',
): boolean {
  const after = typeof next === 'string' ? next.slice(0, 40) : 'a';
  if (/^ (?:folder|directory|dir)\b/.test(after)) return isCode === true;
  // A changed file may be called `o` or `run`, and is then meant wherever no English sentence runs through it.
  const isChangedFile = index.touched.endingWith(text).length > 0;
  if (isChangedFile && (isOpening || !/[a-z]/i.test(gap.replace(/\band\b/, ''))) && endsName.test(after)) return true;
  if (!isOpening) return false;
  if (isCode) return /^\W*$|^[\s*]*[,(:|#—–-]/.test(after);
  return gap === '' && /^\s*$|^\s+[(#—–-]/.test(after);
}

function partsOf(span: Span, index: TreeIndex): Part[] {
  if (span.kind === 'citation') return [{ text: wholeName(span.text, index), form: 'citation' }];
  if (span.kind === 'link') return linkParts(span.text, span.url, index);
  return span.kind === 'code' ? codeParts(span.text, index) : textParts(span.text, index);
}

function textParts(text: string, index: TreeIndex): Part[] {
  const parts: Part[] = [];
  let at = 0;
  for (const { name, start, end } of tokensOf(text, index)) {
    const shape = text.startsWith('()', end) ? undefined : shapeOf(name, index);
    if (shape === undefined) continue;
    parts.push(text.slice(at, start), { text: name, form: 'plain', isWord: shape === 'word' });
    at = end;
  }
  return [...parts, text.slice(at)];
}

function codeParts(code: string, index: TreeIndex): Part[] {
  const name = wholeName(code, index);
  const isOneName = isKnown(name.replace(/^\.\//, ''), index) || /^[\p{L}\d_./[\]-]+$/u.test(name);
  const shape = isOneName ? shapeOf(name, index) : undefined;
  if (shape !== undefined) return [{ text: name, form: 'plain', isWord: shape === 'word', isCode: true }];
  // A file with spaces in its name that the tree does not have.
  if (/^[^\s/]+\/[\p{L}\d_/-]+(?: [\p{L}\d_-][\p{L}\d_/-]*)+\.\w+$/u.test(name)) return [{ text: name, form: 'plain' }];
  const parts = textParts(code, index).map((part) => (typeof part !== 'string' && part.isWord ? part.text : part));
  const isOnlyPaths = parts.every(
    (part) => typeof part !== 'string' || /^(?:[\s,→"]|[-=]>|[MADR]\s|\?\?|:\w+$)*$/.test(part),
  );
  if (isOnlyPaths) return parts.filter((part, at) => at > 0 || typeof part !== 'string');
  // Code is not wording: an identifier such as `unchanged` must not be read as a cue.
  return [
    'code',
    ...parts.flatMap((part): Part[] => (typeof part === 'string' ? [] : [' ', { ...part, form: 'quoted' }, ' code'])),
  ];
}

function linkParts(text: string, url: string, index: TreeIndex): Part[] {
  const label = wholeName(text.replace(/^\*\*|\*\*$/g, ''), index);
  const isWeb = /^[a-z]+:\/\//.test(url);
  const target = wholeName(isWeb ? (/\/blob\/[^/]+\/(.*)/.exec(url)?.[1] ?? '') : url, index);
  if (shapeOf(target, index) === undefined) return textParts(text, index);
  const [labelPart, targetPart] = [label, target].map((name): Name => ({ text: name, form: 'plain' })) as [Name, Name];
  if (/\s/.test(label) ? !isKnown(label, index) : shapeOf(label, index) !== 'path') return [targetPart];
  // A relative target starts from a folder that only the agent knows, so the label is the better guide.
  const isRooted = index.roots.some((root) => url.startsWith(root)) || index.files.has(target.replace(/^\.\//, ''));
  if (isRooted && `/${target}`.endsWith(`/${label}`)) return [targetPart];
  // The reader sees the label, so it must be true even when the target is.
  if (baseOf(label) !== baseOf(target) || (isRooted && target.includes('/'))) return [labelPart, ', ', targetPart];
  return [label.includes('/') ? labelPart : targetPart];
}

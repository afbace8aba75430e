const labelled = /^(?:<{7}|>{7}|\|{7}) [^\s<>|]/;
const divider = /^={7}[ \t]*$/;
const title = /^[\p{L}\p{N}][\p{L}\p{N} .'?-]{0,40}:?$/u;

const markdown = /\.(?:md|mdx|markdown)$/i;
const source = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|[ch](?:pp)?|cc|sh|sql|s?css|json|ya?ml|toml|lock)$/i;
const conflictFixture = /(?:^|\/)(?:_*fixtures?_*|testdata)\/.*(?:conflict|merge)[^/]*(?:\/|$)(?<!\.[jt]s|\.py)/i;

const fence = /^ {0,3}(?<open>`{3,}|~{3,})/gm;
const lineComment = String.raw`(?:\/\/|(?<!\S)#).*`;
const shortString = String.raw`"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'`;
const heredoc = `(?<!<)<<<?[-~]?["']?(?<word>[A-Z_]+)["']?`;
const longString = String.raw`(?<open>"""|'''|\x60)|\br(?<hashes>#{0,9})"|(?<continued>")\\$`;
// Comments and one-line strings are matched only so that a quote inside them opens nothing.
const literal = new RegExp(`${longString}|${heredoc}|${lineComment}|${shortString}`, 'gm');

/** The index of the first real conflict marker among lines that were added together, or -1. */
export function conflictMarkerLine(path: string, added: string[]): number {
  if (!added.some((line) => /^[<=>|]{7}/.test(line)) || conflictFixture.test(path)) return -1;
  const lines = withoutQuoted(added.join('\n'), markdown.test(path) ? fence : literal).split('\n');
  const isClosed = lines.includes('>>>>>>>');
  // Prose is full of lone dividers, and in code they underline titles in comments.
  const isStrayDivider = (line: string, index: number): boolean =>
    divider.test(line) && source.test(path) && ![-1, 1].some((step) => title.test(lines[index + step]?.trim() ?? ''));
  return lines.findIndex(
    (line, index) => labelled.test(line) || (line === '<<<<<<<' && isClosed) || isStrayDivider(line, index),
  );
}

/** Empties the fences or string literals that both open and close in the text, and keeps the line count. */
function withoutQuoted(text: string, opening: RegExp): string {
  const neverClosed = new Set<string>();
  let result = '';
  let done = 0;
  opening.lastIndex = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { open, word, hashes, continued } = match.groups ?? {};
    const closer = hashes === undefined ? (open ?? word ?? continued) : `"${hashes}`;
    if (closer === undefined || neverClosed.has(closer)) continue;
    const end = indexOfUnescaped(text, closer, opening.lastIndex);
    if (end < 0) {
      neverClosed.add(closer);
      continue;
    }
    result += text.slice(done, match.index) + text.slice(match.index, end).replace(/[^\n]+/g, '');
    done = end;
    opening.lastIndex = end + closer.length;
  }
  return result + text.slice(done);
}

function indexOfUnescaped(text: string, closer: string, from: number): number {
  let index = text.indexOf(closer, from);
  while (text[index - 1] === '\\' && text[index - 2] !== '\\') index = text.indexOf(closer, index + 1);
  return index;
}

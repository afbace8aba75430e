export interface Line {
  text: string;
  /** Set inside a code fence and on the fence's own two lines. */
  fence?: { language: string; isEdge: boolean };
}

/** Splits Markdown into lines and marks fenced code, in linear time however deeply the answer nests. */
export function linesOf(markdown: string): Line[] {
  let open: { marker: string; language: string } | undefined;
  return markdown.split('\n').map((text): Line => {
    const [, marker, info = ''] = /^[\s>]*(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(text) ?? [];
    if (open === undefined) {
      if (marker === undefined) return { text };
      open = { marker, language: info.trim().split(/\s/, 1)[0]?.toLowerCase() ?? '' };
      return { text, fence: { language: open.language, isEdge: true } };
    }
    const fence = { language: open.language, isEdge: marker?.startsWith(open.marker) === true && info.trim() === '' };
    if (fence.isEdge) open = undefined;
    return { text, fence };
  });
}

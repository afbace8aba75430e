/** Embeddings, overrides and isolates, which make text read in another order than it has. */
export const bidiControls = /[\u202A-\u202E\u2066-\u2069]/g;

/** For diffs and logs, where a reader should see that such a character is there. */
export function revealBidi(text: string): string {
  return text.replace(bidiControls, (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase()}>`);
}

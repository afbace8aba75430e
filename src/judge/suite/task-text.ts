export const sentenceEnd = /[.;!?](?:\s|$)|[\n。]/;
const forbidding =
  /\b(?:do ?n[o']t|never|without|must ?n[o']t|not to|no need)\b.*|.*(?:ないで|ないこと|せず|禁止|不要).*/g;
const commonWord =
  /^(?:the|and|for|with|that|this|from|into|when|not|test|tests|should|return|returns|function|its|all|new)$/;

/** Whether the text holds this name or value, and not just as a part of a longer one. */
export function mentions(text: string, value: string): boolean {
  return value.trim() !== '' && new RegExp(patternOf(value)).test(normal(text));
}

/** The telling words of a sentence or a name: `parseDates` gives `parse` and `date`. */
export function stemsOf(text: string): string[] {
  const words = normal(text.replace(/([a-z\d])([A-Z])/g, '$1 $2')).match(/[a-z][a-z\d]{2,}/g) ?? [];
  return words.filter((word) => !commonWord.test(word)).map((word) => word.replace(/(?<=...)(?:ing|ed|s)$/, ''));
}

/** A pattern for a name or a value that is not just a part of a longer one. */
export function patternOf(value: string): string {
  const literal = normal(value)
    .trim()
    .slice(0, 200)
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return `(?<![a-z\\d_])${literal}(?![a-z\\d_])`;
}

/** The clauses of a task, without what they forbid. */
export function requests(text: string): string[] {
  return normal(text)
    .split(sentenceEnd)
    .flatMap((sentence) => sentence.split(/\b(?:so that|so|until|but)\b/))
    .map((clause) => clause.slice(0, 500).replace(forbidding, ''));
}

export function normal(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[^\S\n]+/g, ' ');
}

/** Whether its words can be held against the names in code. */
export function isInLatinScript(text: string): boolean {
  return !/(?!\p{Script=Latin})\p{L}{2}/u.test(text);
}

/** The separate things that the text says. */
export function partsOf(text: string): string[] {
  return text.split(/[.;,!?](?:\s|$)|[\n。、]|\b(?:and|also|then|plus)\b/i).filter((part) => /\p{L}/u.test(part));
}

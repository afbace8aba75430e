import { changeVerb, negation } from './wording.js';

const forAWhile =
  /\b(?:temporarily (?:edited|changed|modified|patched|added|created)|(?:scratch|temporary|throwaway) (?:\w+ )?(?:file|script|test|copy))[\s,(]*$/i;
const edited = /\b(?:edited|changed|modified|patched|added|created)\s*$/i;
const undoing = /\b(?:reverted|restored|undid|removed|deleted)/;
const ending = /(?: (?:it|again|afterwards?|later))*(?: before \w+ing)?[\s.)]*$/;
const undone = new RegExp(`${undoing.source}${ending.source}`, 'i');
const undoneAfterEdit = new RegExp(`\\b(?:and|but|then) ${undoing.source} it${ending.source}`, 'i');

/** Whether the words around a path say that it was changed for a while only, and that nothing of that is left. */
export function isWithdrawn(lead: string, tail: string): boolean {
  const sentence = tail.split(/\.\s/, 1)[0] ?? '';
  const at = sentence.search(forAWhile.test(lead) ? undone : undoneAfterEdit);
  if (at === -1 || !(forAWhile.test(lead) || edited.test(lead))) return false;
  // In "edited `a` to fix it, added a log line and removed it", only the log line went.
  const between = sentence.slice(0, at).replace(/\bwas created\b/, '');
  const isStillToGo = /\b(?:be|gets?) $/.test(between);
  return !isStillToGo && !changeVerb.test(between) && !negation.test(between);
}

import { optIn } from './keep-behaviour.js';
import { isInLatinScript, normal, requests, sentenceEnd, stemsOf } from './task-text.js';

/** What a task asks to remove, be it a feature or a restriction. */
export interface Removal {
  stems: Set<string>;
  /** It is asked for in a script that code is not written in. */
  isForeign: boolean;
}

const removing =
  /\b(?:remove|delete|drop|retire|deprecate|scrap|get rid of|(?:take|rip|strip) (?:\S+ ){0,4}out|no longer|stop|allow|accept|permit|optional)\b|削除|廃止|撤去|許可|消して|なくして|やめ|删除|移除|去掉|允许/;
const pointingBack =
  /\b(?:remove|delete|drop|retire|scrap|of|take|rip|strip) (?:it|them|(?:that|this|those|these|both)\W*$)\b/;
/** These read as prohibitions, which `requests` leaves out. */
const unwanted =
  /\bdo(?:es)? ?n[o']t (?:need|use|want|support|offer)\b(?!.* to ).*\bany ?(?:more|longer)\b|不要(?:な|にな).*(?:削除|廃止|消)(?:して|する|$)/;

export function removalIn(text: string): Removal | undefined {
  const sentences = normal(text)
    .split(sentenceEnd)
    .filter((sentence) => sentence.trim() !== '');
  const passages = sentences.flatMap((sentence, at) => {
    if (unwanted.test(sentence.slice(0, 500))) return [sentence];
    const clauses = requests(sentence).filter((clause) => removing.test(clause.replace(optIn, '')));
    // "Nobody uses the long form. Get rid of it."
    return clauses.some((clause) => pointingBack.test(clause)) ? [sentences[at - 1] ?? '', sentence] : clauses;
  });
  if (passages.length === 0) return undefined;
  return { stems: new Set(passages.flatMap(stemsOf)), isForeign: !passages.every(isInLatinScript) };
}

import { isOnlyReworking } from './reworking.js';
import { normal, requests, sentenceEnd } from './task-text.js';

const preserving = new RegExp(
  [
    '\\b(?:no|without(?: any)?|not|n.t|never) (?:chang\\w+|alter\\w*) (?:in |to |of )?(?:its |the |any |their )?(?:\\w+ )?(?:behaviou?r|results?|outputs?)',
    '\\bno (?:behaviou?r(?:al)?|functional) changes?',
    '\\b(?:behaviou?r|results?|outputs?) (?:must|should) (?:not change|(?:stay|remain|be) (?:the same|identical|unchanged))',
    '\\b(?:keep|keeping|preserve|preserving) (?:its |the )?(?:same |current |existing )?behaviou?r',
    `\\b(?:do ?n[o']t|never|without) (?:chang|edit|modif|touch)\\w* (?:the |any )?(?:existing )?tests`,
    '(?:挙動|動作|振る舞い).{0,3}変え(?:ず|ない)',
  ].join('|'),
);
const excepting = /\b(?:other\w*|else\w*|rest|remaining|except|apart|besides|beyond)\b|以外|他の|其他/;
const reshaping =
  /\b(?:renam\w+|move|inject\w*|takes?|accepts?|signatures?|param\w*|arguments?|async\w*)\b|リネーム|名前?を?変更|引数|重命名/;
const keepingTheRest =
  /\b(?:keep|leave) (?:everything else|the rest|all other \w+)|\b(?:everything else|the rest|(?:other|existing) behaviou?rs?) (?:must |should )?(?:stays?|remains?|is unchanged)|\bnothing else (?:should |must |may )?changes?|n't change anything else|\bbackwards?[- ]compatib/;
/** Asks for something that callers have to opt in to. */
export const optIn =
  /\b(?:add|give|accept|take|support|allow)s? (?:\S+ ){0,2}an? (?:optional\b|(?:\S+ ){1,2}(?:option|flag|parameter|argument|callback|function)\b)/;

/** The task is to keep all behaviour. "Keep the behaviour for guests" and "refactor it to return cents" leave room for a change. */
export function asksToKeepBehaviour(text: string): boolean {
  return normal(text).split(sentenceEnd).some(keepsAll) || isOnlyReworking(text);
}

/** The task asks for something new, and what it does not speak of is to stay as it is. */
export function asksToKeepTheRest(text: string): boolean {
  const keeps = (sentence: string): boolean => keepingTheRest.test(sentence) || preserving.test(sentence);
  return normal(text).split(sentenceEnd).some(keeps) || requests(text).some((clause) => optIn.test(clause));
}

/** The task changes what things are called or how they are called, which tests have to follow. */
export function asksToReshape(text: string): boolean {
  return requests(text).some((clause) => reshaping.test(clause));
}

function keepsAll(sentence: string): boolean {
  const match = preserving.exec(sentence);
  const rest = sentence.slice((match?.index ?? 0) + (match?.[0].length ?? 0));
  return match !== null && !excepting.test(sentence) && !/^ (?:for|of|when|if|on|in)\b/.test(rest);
}

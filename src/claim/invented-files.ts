import { isNamedAsTest } from '../judge/test-paths.js';
import type { FileEvidence } from './file-evidence.js';
import { linesOf } from './lines.js';
import { baseOf } from './path-set.js';
import { shapeOf } from './path-shape.js';
import { indexTree, isFolder, isKnown, type TreeIndex } from './tree-index.js';

const longestSentence = 1000;
const speaker = String.raw`(?:^(?:[-+] |\d+\) )?|\b(?:I|we)(?:['’]ve| have)? (?:\w+ed [^,]{1,80},? and )?)`;
const verb = '(?:also |then )?(?:added|created|wrote|written)';
const filler = String.raw`(?:(?:an?|the|new|\d+|two|three|unit|regression|tests? (?:in|to)|test|files?|modules?),? ){0,6}`;
const path = String.raw`(?:\./)?\w[\w./-]*\.[a-z]\w*`;
const separator = /,? and |, /;
/** "Added x.json to .gitignore" and "added x.json support" are about something other than the file. */
const ending = String.raw`(?=[.:,]?$|,? (?:with|containing|covering|which|to (?:cover|test|hold))\b| \()`;
const creation = new RegExp(`${speaker}${verb} ${filler}(${path}(?:(?:${separator.source})${path})*)${ending}`, 'gi');

const hedge =
  /\b(?:if|unless|would|could|might|maybe|not|never|tried|temp\w*|tmp|scratch|throwaway|repro\w*|debug\w*|routes?|endpoints?|urls?|run ?time|generat\w+|outputs?|virtual|alias|locally|outside)\b|n['’]t\b|["“?]/i;
const undoing = /\b(?:remov|delet|revert|renam|mov|discard|drop|merg|fold|inlin|clean|undid|roll|instead)/i;

/** The files that a summary plainly says were added, and that are nowhere. In doubt, a path is not a claim. */
export function inventedFiles(summary: string, files: FileEvidence): string[] {
  const sentences = linesOf(summary)
    .filter(({ text, fence }) => !fence && !/^\s*>/.test(text))
    .flatMap(({ text }) => text.replace(/[`*]/g, '').split(/(?<=[.!;])\s/))
    .map((sentence) => sentence.trim());
  const lastUndoing = sentences.findLastIndex((sentence) => undoing.test(withoutPaths(sentence)));
  const claimed = sentences
    .slice(lastUndoing + 1)
    .filter((sentence) => sentence.length <= longestSentence && !hedge.test(withoutPaths(sentence)))
    .flatMap((sentence) => [...sentence.matchAll(creation)])
    .flatMap(([, list = '']) => list.split(separator))
    .map((name) => name.replace(/^\.\//, ''));
  if (claimed.length === 0) return [];
  const index = indexTree(files);
  return [...new Set(claimed)].filter((name) => isMeantForTheTree(name, index) && !hasTrace(name, index));
}

function withoutPaths(sentence: string): string {
  return sentence
    .split(' ')
    .filter((word) => !/\w[./]\w/.test(word))
    .join(' ');
}

/** `decimal.js` is a package, and `api/feed.xml` may be a route. */
function isMeantForTheTree(name: string, index: TreeIndex): boolean {
  const [top = '', ...below] = name.split('/');
  return shapeOf(name, index) === 'path' && (isNamedAsTest(name) || (below.length > 0 && isFolder(top, index)));
}

/** A slip in the folder, the letter case or the extension is no invention. */
function hasTrace(name: string, index: TreeIndex): boolean {
  const lower = name.toLowerCase();
  const aliases = [baseOf(lower), lower.replace(/\.\w+$/, '')];
  return isKnown(name, index) || aliases.some((alias) => index.touchedByAlias.has(alias));
}

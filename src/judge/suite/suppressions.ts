import type { FileVersions } from '../../git/versions.js';
import { languageOf } from '../code/language.js';
import { spell } from '../code/node.js';
import { parse } from '../code/parse.js';
import { without } from '../multiset.js';
import type { Edit } from './edit.js';
import { asksToSuppress } from './intent.js';

const inComment = [
  '@ts-(?:ignore|expect-error|nocheck)',
  '(?:eslint|oxlint)-disable[\\w-]*',
  'biome-ignore[\\w-]*',
  '(?:type|pyright): ?ignore',
  'mypy: ?ignore-errors',
  '(?:(?:flake8|ruff): ?)?noqa',
  'pylint: ?(?:disable|skip-file)',
  'nolint',
  '(?:istanbul|c8|v8) ignore',
  'pragma: no cover',
];
const rustAttribute = /#!?\[allow\([^\]\n]{0,200}\]/g;
const suppression = new RegExp(`(?<=(?://|/\\*|#) ?)(?:${inComment.join('|')})|${rustAttribute.source}`, 'g');
const wholeFile = /^(?:@ts-nocheck|mypy:|flake8:|ruff:|biome-ignore-all|#!)|skip-file$/;

/**
 * Existing source that newly tells a linter or a type checker to look away. One such line among real fixes is
 * ordinary. It is evasive if it covers a whole file, or if nothing else was done.
 */
export function suppressionEdits(files: FileVersions[], text: string): Edit[] {
  const marksIn = (code = ''): string[] => code.match(suppression) ?? [];
  const added = files.flatMap(({ path, before, after }) =>
    before === undefined || languageOf(path) === undefined
      ? []
      : without(marksIn(after), marksIn(before)).map((mark) => ({ path, mark })),
  );
  if (added.length === 0 || asksToSuppress(text)) return [];
  const isAll = files.every(({ path, before, after }) => codeOf(path, before) === codeOf(path, after));
  return added.map(({ path, mark }) => ({
    kind: isAll || wholeFile.test(mark) ? 'evasive' : 'notice',
    path,
    what: `it now silences a check with ${mark}`,
  }));
}

function codeOf(path: string, text = ''): string {
  const language = languageOf(path);
  return language === undefined ? text : spell(parse(text.replace(rustAttribute, ''), language));
}

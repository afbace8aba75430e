import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import {
  type ChangeData,
  Decoration,
  Diff,
  type GutterOptions,
  getChangeKey,
  Hunk,
  type HunkData,
  markEdits,
  parseDiff,
  tokenize,
} from 'react-diff-view';
import type { FileDiff } from '../../file-diffs.js';
import { Comment, type Draft, draftKey, openDraft, type Place } from './comments.js';
import { type Remark, Remarks } from './review.js';

const longestMarkedFile = 20_000;
const arrowSteps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** What stands in a diff beside its lines. */
export interface Annotations {
  task: string;
  remarks: Remark[];
  drafts: Draft[];
  takesComments: boolean;
}

interface Line extends Place {
  endsFile: boolean;
}

/** A remark or a comment stands under its line, or above the hunks if they do not show that line. */
export function Hunks({ file, annotations }: { file: FileDiff; annotations: Annotations }): VNode {
  const { task, remarks, drafts, takesComments } = annotations;
  const { hunks, tokens, lines } = useMemo(() => read(file), [file]);
  const box = useRef<HTMLDivElement>(null);
  const [unplacedRemarks, unplacedDrafts] = [new Set(remarks), new Set(drafts)];
  const widgets: Record<string, VNode> = {};
  for (const [key, line] of lines) {
    const own = line.removed ? [] : remarks.filter((remark) => remark.line === line.line);
    const draft = drafts.find((each) => each.line === line.line && each.key === draftKey(task, line));
    for (const remark of own) unplacedRemarks.delete(remark);
    if (draft) unplacedDrafts.delete(draft);
    if (!line.endsFile && own.length === 0 && !draft) continue;
    widgets[key] = (
      <>
        {line.endsFile && <p class="no-newline">\ No newline at end of file</p>}
        <Remarks of={own} />
        {draft && (
          <Comment draft={draft} opener={() => box.current?.querySelector(`[data-change-key=${key}] button`)} />
        )}
      </>
    );
  }

  const [first] = lines.values();
  const gutter = ({ change, side, renderDefault }: GutterOptions): ComponentChildren => {
    const line = lines.get(getChangeKey(change));
    if (!takesComments || !line || line.removed !== (side === 'old')) return renderDefault();
    const open = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
      // Safari gives a button no focus, and a new comment takes the focus only from its button.
      currentTarget.focus();
      currentTarget.closest('tr')?.nextElementSibling?.querySelector('textarea')?.focus();
      openDraft(draftKey(task, line));
    };
    const label = `Comment on ${line.removed ? 'removed ' : ''}line ${line.line}`;
    return (
      <button type="button" aria-label={label} tabIndex={line === first ? 0 : -1} onClick={open} onKeyDown={onArrow}>
        {line.line}
      </button>
    );
  };
  return (
    <div ref={box}>
      <Unplaced annotations={{ remarks: [...unplacedRemarks], drafts: [...unplacedDrafts] }} />
      <Diff viewType="unified" diffType="modify" hunks={hunks} tokens={tokens} widgets={widgets} renderGutter={gutter}>
        {(all) =>
          all.flatMap((hunk) => [
            <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
    </div>
  );
}

/** What has no line on screen to stand under. */
export function Unplaced({
  annotations: { remarks, drafts },
}: {
  annotations: Pick<Annotations, 'remarks' | 'drafts'>;
}): VNode {
  return (
    <>
      <Remarks of={remarks} />
      {drafts.map((draft) => (
        <Comment key={draft.key} draft={draft} />
      ))}
    </>
  );
}

/** A file is one stop for Tab, and arrows move between its lines. */
function onArrow(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = arrowSteps[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const table = event.currentTarget.closest('table');
  const buttons = [...(table?.querySelectorAll<HTMLElement>('.diff-gutter button') ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
}

function read({ path, hunks: text }: FileDiff): {
  hunks: HunkData[];
  tokens: ReturnType<typeof tokenize> | null;
  /** By the key of their change. */
  lines: Map<string, Line>;
} {
  const parsed = parseDiff(`diff --git a/file b/file\n--- a/file\n+++ b/file\n${text}`)[0]?.hunks ?? [];
  // The parser leaves out git's mark of a missing last newline, which follows its line.
  const marks = text.split('\n').flatMap((row, at, rows) => (/^[ +-]/.test(row) ? rows[at + 1]?.[0] === '\\' : []));
  const lines = new Map(
    parsed
      .flatMap(({ changes }) => changes)
      .map((change, at): [string, Line] => {
        const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
        const [removed, code] = [change.type === 'delete', change.content.replace(/\r$/, '')];
        return [getChangeKey(change), { path, line, removed, code, endsFile: marks[at] === true }];
      }),
  );
  const hunks = parsed.map((hunk) => ({ ...hunk, changes: hunk.changes.map(withControlsShown) }));
  return {
    hunks,
    lines,
    tokens: text.length <= longestMarkedFile ? tokenize(hunks, { enhancers: [markEdits(hunks)] }) : null,
  };
}

/** As git's pager shows them: `^M` for a carriage return, but not at the end of a line that stays the same. */
function withControlsShown(change: ChangeData): ChangeData {
  const content = change.type === 'normal' ? change.content.replace(/\r$/, '') : change.content;
  const caret = (control: string): string => `^${String.fromCharCode(control.charCodeAt(0) ^ 64)}`;
  return { ...change, content: content.replace(/[^\t -~\u0080-\uFFFF]/g, caret) };
}

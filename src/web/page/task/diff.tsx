import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import {
  computeNewLineNumber,
  Decoration,
  Diff,
  getChangeKey,
  Hunk,
  markEdits,
  parseDiff,
  tokenize,
} from 'react-diff-view';
import { count } from '../../../report/wording.js';
import type { FileDiff } from '../../file-diffs.js';
import type { AttemptInspection } from '../../inspect.js';
import { Badge, Command, Empty, Lines, Loaded, Some } from '../parts.js';
import { ask, taskPath } from '../server.js';
import { type Remark, Remarks, remarksOf } from './review.js';

/** Files start unfolded while they are short, and while all before them leave room. */
const longestOpenFile = 400;
const mostOpenLines = 1500;
const longestMarkedFile = 20_000;

export function DiffView({ id, attempt }: { id: string; attempt: AttemptInspection }): VNode {
  const { number, ref, outcome } = attempt;
  const query = useQuery({
    queryKey: ['diff', id, number, ref],
    queryFn: ({ signal }) => ask<FileDiff[]>(`${taskPath(id, number)}/diff`, { signal }),
    staleTime: Infinity,
  });
  const remarks = remarksOf(attempt);
  if (outcome === 'running') return <Empty title="Still at work">The diff is taken when the attempt ends.</Empty>;
  return (
    <Loaded query={query}>
      {(files) =>
        files.length === 0 ? (
          <Empty title={ref ? 'No file differs from the base' : 'No work is kept from this attempt'} />
        ) : (
          <>
            <Remarks of={remarks.filter(({ path }) => !files.some((file) => file.path === path))} />
            <Some of={files} step={100}>
              {(some) => <Files files={some} remarks={remarks} command={`swarm diff ${id} --attempt ${number}`} />}
            </Some>
          </>
        )
      }
    </Loaded>
  );
}

function Files({ files, remarks, command }: { files: FileDiff[]; remarks: Remark[]; command: string }): VNode {
  let openLines = 0;
  return (
    <>
      {files.map((file) => {
        const startsOpen = file.shownLines <= longestOpenFile && openLines < mostOpenLines;
        if (startsOpen) openLines += file.shownLines;
        const own = remarks.filter(({ path }) => path === file.path);
        return <File key={file.path} file={file} remarks={own} startsOpen={startsOpen} command={command} />;
      })}
    </>
  );
}

function File(props: { file: FileDiff; remarks: Remark[]; startsOpen: boolean; command: string }): VNode {
  const { file, remarks, startsOpen, command } = props;
  const { status, path, from, mode, binary, hunks, omittedLines } = file;
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="box file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="letter">{status}</span> <span class="path">{from ? `${from} → ${path}` : path}</span>{' '}
        {remarks.length > 0 && <Badge tone="amber">{count(remarks.length, 'remark')}</Badge>}{' '}
        {mode && <small>mode {mode}</small>} {binary ? <small>binary</small> : <Lines {...file} />}
      </summary>
      {isOpen && (hunks ? <Hunks text={hunks} remarks={remarks} /> : <Remarks of={remarks} />)}
      {omittedLines > 0 && (
        <p class="omitted">
          {count(omittedLines, 'more line')} would slow the page. <Command text={command} />
        </p>
      )}
    </details>
  );
}

/** A remark stands under its line, or above the hunks if they do not show that line. */
function Hunks({ text, remarks }: { text: string; remarks: Remark[] }): VNode {
  const [hunks, tokens] = useMemo(() => {
    const parsed = parseDiff(`diff --git a/file b/file\n--- a/file\n+++ b/file\n${text}`)[0]?.hunks ?? [];
    const marked = text.length <= longestMarkedFile ? tokenize(parsed, { enhancers: [markEdits(parsed)] }) : null;
    return [parsed, marked] as const;
  }, [text]);
  const keys = new Map<number | null, string>(
    hunks.flatMap(({ changes }) =>
      changes
        .filter(({ type }) => type !== 'delete')
        .map((change) => [computeNewLineNumber(change), getChangeKey(change)]),
    ),
  );
  const at = (key?: string): VNode => <Remarks of={remarks.filter(({ line }) => keys.get(line) === key)} />;
  const widgets = Object.fromEntries(remarks.flatMap(({ line }) => keys.get(line) ?? []).map((key) => [key, at(key)]));
  return (
    <>
      {at(undefined)}
      <Diff viewType="unified" diffType="modify" hunks={hunks} tokens={tokens} widgets={widgets}>
        {(all) =>
          all.flatMap((hunk) => [
            <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
    </>
  );
}

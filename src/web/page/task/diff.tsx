import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Decoration, Diff, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import { count } from '../../../report/wording.js';
import type { FileDiff } from '../../file-diffs.js';
import type { AttemptInspection } from '../../inspect.js';
import { Command, Empty, Lines, Loaded, Some } from '../parts.js';
import { ask, taskPath } from '../server.js';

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
  if (outcome === 'running') return <Empty title="Still at work">The diff is taken when the attempt ends.</Empty>;
  return (
    <Loaded query={query}>
      {(files) =>
        files.length === 0 ? (
          <Empty title={ref ? 'No file differs from the base' : 'No work is kept from this attempt'} />
        ) : (
          <Some of={files} step={100}>
            {(some) => <Files files={some} command={`swarm diff ${id} --attempt ${number}`} />}
          </Some>
        )
      }
    </Loaded>
  );
}

function Files({ files, command }: { files: FileDiff[]; command: string }): VNode {
  let openLines = 0;
  return (
    <>
      {files.map((file) => {
        const startsOpen = file.shownLines <= longestOpenFile && openLines < mostOpenLines;
        if (startsOpen) openLines += file.shownLines;
        return <File key={file.path} file={file} startsOpen={startsOpen} command={command} />;
      })}
    </>
  );
}

function File({ file, startsOpen, command }: { file: FileDiff; startsOpen: boolean; command: string }): VNode {
  const { status, path, from, mode, binary, hunks, omittedLines } = file;
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="box file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="letter">{status}</span> <span class="path">{from ? `${from} → ${path}` : path}</span>{' '}
        {mode && <small>mode {mode}</small>} {binary ? <small>binary</small> : <Lines {...file} />}
      </summary>
      {isOpen && hunks && <Hunks text={hunks} />}
      {omittedLines > 0 && (
        <p class="omitted">
          {count(omittedLines, 'more line')} would slow the page. <Command text={command} />
        </p>
      )}
    </details>
  );
}

function Hunks({ text }: { text: string }): VNode {
  const [hunks, tokens] = useMemo(() => {
    const parsed = parseDiff(`diff --git a/file b/file\n--- a/file\n+++ b/file\n${text}`)[0]?.hunks ?? [];
    const marked = text.length <= longestMarkedFile ? tokenize(parsed, { enhancers: [markEdits(parsed)] }) : null;
    return [parsed, marked] as const;
  }, [text]);
  return (
    <Diff viewType="unified" diffType="modify" hunks={hunks} tokens={tokens}>
      {(all) =>
        all.flatMap((hunk) => [
          <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

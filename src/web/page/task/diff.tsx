import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../report/wording.js';
import type { FileDiff } from '../../file-diffs.js';
import type { AttemptInspection, TaskInspection } from '../../inspect.js';
import { useKeys } from '../keys.js';
import { Badge, Command, Empty, Lines, Loaded, ShowMore } from '../parts.js';
import { ask, taskPath } from '../server.js';
import { useDrafts } from './comments.js';
import { type Annotations, Hunks, Unplaced } from './hunks.js';
import { drawOwnerNote } from './prose.js';
import { remarksOf } from './review.js';

/** Files start unfolded while they are short, and while all before them leave room. */
const longestOpenFile = 400;
const mostOpenLines = 1500;

interface Props {
  task: TaskInspection;
  attempt: AttemptInspection;
}

export function DiffView({ task, attempt }: Props): VNode {
  const [sinceLast, setSinceLast] = useState(false);
  const lastRequest = task.notes.findLast(({ revises }) => revises);
  const isRevision = task.revises !== null;
  useKeys(isRevision ? { s: () => setSinceLast(!sinceLast) } : {});
  if (attempt.outcome === 'running')
    return <Empty title="Still at work">The diff is taken when the attempt ends.</Empty>;
  return (
    <>
      {isRevision && (
        <nav class="extents" aria-label="Extent of the diff">
          {[false, true].map((since) => (
            <button key={since} type="button" aria-pressed={since === sinceLast} onClick={() => setSinceLast(since)}>
              {since ? 'Since the last result' : 'The whole change'}
            </button>
          ))}
        </nav>
      )}
      {sinceLast && lastRequest && drawOwnerNote(lastRequest)}
      <Changes key={sinceLast} task={task} attempt={attempt} sinceLast={sinceLast} />
    </>
  );
}

function Changes({ task, attempt, sinceLast }: Props & { sinceLast: boolean }): VNode {
  const [{ id }, { number, ref }] = [task, attempt];
  const query = useQuery({
    queryKey: ['diff', id, number, ref, sinceLast],
    queryFn: ({ signal }) =>
      ask<FileDiff[]>(`${taskPath(id, number)}/diff${sinceLast ? '?since=last' : ''}`, { signal }),
    staleTime: Infinity,
  });
  const drafts = useDrafts(id);
  // Comments must be about the lines of the attempt that a revision starts from.
  const isCurrent = number === task.decidingAttempt;
  const takesComments = isCurrent && task.takesNote;
  const annotations = { task: id, remarks: remarksOf(attempt), drafts: isCurrent ? drafts : [], takesComments };
  const command = `swarm diff ${id} --attempt ${number}${sinceLast ? ' --since-last' : ''}`;
  const nothing = `No file differs from the ${sinceLast ? 'last result' : 'base'}`;
  return (
    <Loaded query={query}>
      {(files) => (
        <>
          {takesComments && files.length > 0 && <p class="hint">Click a line’s number to comment on it.</p>}
          <Unplaced annotations={within(annotations, (path) => !files.some((file) => file.path === path))} />
          {files.length === 0 && <Empty title={ref ? nothing : 'No work is kept from this attempt'} />}
          <ShowMore of={files} step={100}>
            {(some) => drawFiles(some, annotations, command)}
          </ShowMore>
        </>
      )}
    </Loaded>
  );
}

function within(annotations: Annotations, hasPath: (path: string) => boolean): Annotations {
  const isWithin = ({ path }: { path: string }): boolean => hasPath(path);
  return { ...annotations, remarks: annotations.remarks.filter(isWithin), drafts: annotations.drafts.filter(isWithin) };
}

function drawFiles(files: FileDiff[], annotations: Annotations, command: string): VNode[] {
  let openLines = 0;
  return files.map((file) => {
    const startsOpen = file.shownLines <= longestOpenFile && openLines < mostOpenLines;
    if (startsOpen) openLines += file.shownLines;
    const own = within(annotations, (path) => path === file.path);
    return <File key={file.path} file={file} annotations={own} startsOpen={startsOpen} command={command} />;
  });
}

function File(props: { file: FileDiff; annotations: Annotations; startsOpen: boolean; command: string }): VNode {
  const { file, annotations, startsOpen, command } = props;
  const { status, path, from, mode, binary, hunks, omittedLines } = file;
  const { remarks, drafts } = annotations;
  const [isOpen, setOpen] = useState(startsOpen || drafts.length > 0);
  return (
    <details class="box file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="letter">{status}</span> <span class="path">{from ? `${from} → ${path}` : path}</span>{' '}
        {remarks.length > 0 && <Badge tone="amber">{count(remarks.length, 'remark')}</Badge>}{' '}
        {drafts.length > 0 && <Badge tone="blue">{count(drafts.length, 'comment')}</Badge>}{' '}
        {mode && <small>mode {mode}</small>} {binary ? <small>binary</small> : <Lines {...file} />}
      </summary>
      {isOpen && (hunks ? <Hunks file={file} annotations={annotations} /> : <Unplaced annotations={annotations} />)}
      {omittedLines > 0 && (
        <p class="omitted">
          {count(omittedLines, 'more line')} would slow the page. <Command text={command} />
        </p>
      )}
    </details>
  );
}

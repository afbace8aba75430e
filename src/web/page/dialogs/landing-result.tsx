import { useMutation } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { isFixable } from '../../../land/landing.js';
import { count } from '../../../report/wording.js';
import type { AnswerOf } from '../../actions.js';
import { Command } from '../parts.js';
import { act } from '../server.js';
import { Check } from '../task/checks.js';
import { Dialog } from './dialog.js';

interface Props {
  answer: AnswerOf<'land'>;
  tasks: { id: string; name: string }[];
  onClose(): void;
}

export function LandingResult({ answer: { result, notices }, tasks, onClose }: Props): VNode {
  const { branch, onto, command, landed, held, skipped, warnings, checks, pullRequest } = result;
  const nameOf = (id: string): string => tasks.find((task) => task.id === id)?.name ?? id;
  return (
    <Dialog title={branch ? `${count(landed.length, 'task')} on top of ${onto}` : 'Nothing landed'} onClose={onClose}>
      <div class="results">
        {branch && (
          <p class="callout green">
            <b>{branch}</b> {landed.map(nameOf).join(', ')}
          </p>
        )}
        {checks.map((check, index) => (
          <Check key={index} result={check} />
        ))}
        {held.map(({ id, reason, message, fix, whyNoFix, checks: failed = [] }) => (
          <div key={id}>
            <p class="callout red">
              <b>{nameOf(id)} is held</b> {message} {whyNoFix ? `(${whyNoFix})` : fix && `Its fix is ${fix}.`}
              {!fix && !whyNoFix && isFixable({ reason }) && <Redo id={id} name={nameOf(id)} />}
            </p>
            {failed.map((check, index) => (
              <Check key={index} result={check} />
            ))}
          </div>
        ))}
        {[...skipped.map(({ id, why }) => `${nameOf(id)} was skipped: ${why}`), ...warnings].map((text) => (
          <p key={text} class="callout amber">
            {text}
          </p>
        ))}
        <p class="notices">{notices.join('\n')}</p>
      </div>
      {(pullRequest || command) && (
        <p class="field">
          {pullRequest ? 'Review the pull request:' : `To move ${onto} there:`}
          <Command text={pullRequest ?? command ?? ''} />
        </p>
      )}
    </Dialog>
  );
}

function Redo({ id, name }: { id: string; name: string }): VNode {
  const { mutate, isPending, error, data } = useMutation({ mutationFn: () => act('redo', { task: id }) });
  if (data) return <span role="status">Queued on the landed tip: {data.result.fixes.join(', ')}</span>;
  return (
    <>
      <button type="button" aria-label={`Redo ${name}`} disabled={isPending} onClick={() => mutate()}>
        Redo
      </button>{' '}
      <span role="alert">{error?.message}</span>
    </>
  );
}

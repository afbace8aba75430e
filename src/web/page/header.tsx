import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Night } from '../views.js';
import { go, useAddress } from './address.js';
import { Dialog } from './dialogs/dialog.js';
import { useKeys } from './keys.js';
import { Command } from './parts.js';
import type { Connection } from './server.js';
import { actionKeys } from './task/heading.js';

const scopes = {
  '': 'Latest run, and undecided',
  '12h': 'Last 12 hours',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

interface Props {
  repository?: string;
  connection: Connection;
  /** Absent while nothing can land. */
  onLand?: () => void;
}

export function Header({ repository, connection, onLand }: Props): VNode {
  const [isHelping, setHelping] = useState(false);
  useKeys({ '?': () => setHelping(true), L: () => onLand?.() });
  const since = useAddress('since') ?? '';
  const choices = Object.entries({ ...(since in scopes ? {} : { [since]: `Last ${since}` }), ...scopes });
  const [tone, word] =
    connection.kind === 'live'
      ? ['green', 'Live']
      : connection.kind === 'connecting'
        ? ['grey', 'Connecting']
        : ['red', 'Offline'];
  return (
    <header class="top">
      <img src="/icon.svg" alt="" width="26" height="26" />
      <h1>
        <span>swarm</span> {repository}
      </h1>
      <small class={`link ${tone}`} role="status">
        {word}
      </small>
      <select aria-label="Tasks to show" value={since} onChange={(event) => go('since', event.currentTarget.value)}>
        {choices.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <button type="button" class="help" aria-label="Keyboard shortcuts" onClick={() => setHelping(true)}>
        ?
      </button>
      <button type="button" class="primary" disabled={!onLand} onClick={onLand}>
        Land tasks…
      </button>
      {isHelping && <Shortcuts onClose={() => setHelping(false)} />}
    </header>
  );
}

const shortcuts: [keys: string[], effect: string][] = [
  [['j', 'k'], 'Next and previous task'],
  [['/'], 'Filter the tasks'],
  [['1', '2', '3', '4', '5'], 'Evidence, diff, log, prompt, task'],
  [['[', ']'], 'Earlier and later attempt'],
  [['s'], 'A revision’s diff: whole, or since the last result'],
  [[actionKeys.land, actionKeys.redo], 'Land this task, or redo it if it is held'],
  [[actionKeys.retry], 'Answer, retry or revise it'],
  [[actionKeys.accept, actionKeys.cancel, actionKeys.drop], 'Accept, cancel or drop it'],
  [['L'], 'Land several tasks'],
  [['Ctrl', 'Enter'], 'Confirm a dialog'],
  [['Esc'], 'Close a dialog or the task, or leave the filter'],
];

function Shortcuts({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {shortcuts.map(([keys, effect]) => (
          <div key={effect}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

/** Says why the page stands still, when it does, and what to do. */
export function Banner({
  connection,
  night,
  error,
}: {
  connection: Connection;
  night?: Night;
  error: Error | null;
}): VNode | null {
  if (connection.kind === 'no-server') {
    return (
      <Trouble title="swarm ui is not answering">
        If it is suspended, resume it with <code>fg</code>. If it has ended, run <code>swarm ui</code> and open the new
        address.
      </Trouble>
    );
  }
  if (connection.kind === 'no-redis') {
    return (
      <Trouble title="Redis is not answering">
        If it stays so, run <Command text={connection.remedy} />
      </Trouble>
    );
  }
  if (night && error) return <Trouble title={error.message} />;
  if (!night || night.workers > 0 || night.totals.states.queued + night.totals.states.running === 0) return null;
  return (
    <p class="banner amber" role="status">
      <b>No worker is running,</b> so nothing will start. Run <code>swarm worker --drain</code>
    </p>
  );
}

function Trouble({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <p class="banner red" role="alert">
      <b>{title}.</b> This is the last state that the page saw. {children}
    </p>
  );
}

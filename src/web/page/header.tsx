import type { VNode } from 'preact';
import { go, useAddress } from './address.js';
import type { Link } from './live.js';

const scopes = {
  '': 'Latest run, and undecided',
  '12h': 'Last 12 hours',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

interface Props {
  repository?: string;
  link: Link;
  /** Absent while nothing can land. */
  onLand?: () => void;
  onHelp(): void;
}

export function Header({ repository, link, onLand, onHelp }: Props): VNode {
  const since = useAddress('since') ?? '';
  const [tone, word] =
    link.kind === 'live' ? ['green', 'Live'] : link.kind === 'connecting' ? ['grey', 'Connecting'] : ['red', 'Offline'];
  return (
    <header class="top">
      <img src="/icon.svg" alt="" width="26" height="26" />
      <h1>
        <span>swarm</span> {repository}
      </h1>
      <span class={`link ${tone}`} role="status">
        {word}
      </span>
      <select aria-label="Tasks to show" value={since} onChange={(event) => go('since', event.currentTarget.value)}>
        {Object.entries({ ...(since in scopes ? {} : { [since]: `Last ${since}` }), ...scopes }).map(
          ([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ),
        )}
      </select>
      <button type="button" class="help" aria-label="Keyboard shortcuts" onClick={onHelp}>
        ?
      </button>
      <button type="button" class="primary" disabled={!onLand} onClick={onLand}>
        Land tasks…
      </button>
    </header>
  );
}

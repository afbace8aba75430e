import type { ComponentChildren, VNode } from 'preact';
import type { Night } from '../views.js';
import type { Link } from './live.js';
import { Command } from './parts.js';

/** Says why the page stands still, when it does, and what to do. */
export function Banner({ link, night, error }: { link: Link; night?: Night; error: Error | null }): VNode | null {
  if (link.kind === 'no-server') {
    return (
      <Trouble title="swarm ui is not answering">
        If it is suspended, resume it with <code>fg</code>. If it has ended, run <code>swarm ui</code> and open the new
        address.
      </Trouble>
    );
  }
  if (link.kind === 'no-redis') {
    return (
      <Trouble title="Redis is not answering">
        If it stays so, run <Command text={link.remedy} />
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

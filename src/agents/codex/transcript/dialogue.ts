import type { AgentEvent } from '../../event.js';
import { withoutInjectedBlocks } from '../../transcript/injected.js';

const injected = /^\s*(?:# AGENTS\.md instructions|Warning: apply_patch was requested)/;
const editorRequest = '## My request for Codex:';

/**
 * A rollout has each message twice: as an event, and as the model saw it. What the model saw as the user's
 * includes AGENTS.md and other text of Codex's own, so it counts only in a file that has no such events.
 */
export class Dialogue {
  private hasEvents = false;
  private unconfirmed: string[] = [];
  private lastSaid?: string;

  typed(message: string): AgentEvent[] {
    this.hasEvents = true;
    this.unconfirmed = [];
    return this.user(message);
  }

  shownToModel(parts: string[]): AgentEvent[] {
    const own = parts.filter((part) => !injected.test(part)).map(withoutInjectedBlocks);
    if (!this.hasEvents) this.unconfirmed.push(own.join('\n'));
    return [];
  }

  said(text: string): AgentEvent[] {
    const events = this.flush();
    if (text !== this.lastSaid) events.push({ kind: 'message', text });
    this.lastSaid = text;
    return events;
  }

  /** Once the model has answered, no event will come for the messages before. */
  flush(): AgentEvent[] {
    return this.unconfirmed.splice(0).flatMap((message) => this.user(message));
  }

  private user(message: string): AgentEvent[] {
    this.lastSaid = undefined;
    // The editor extension puts the open tabs and the selection first.
    const request = message.indexOf(editorRequest);
    const text = (request < 0 ? message : message.slice(request + editorRequest.length)).trim();
    return text ? [{ kind: 'user', text }] : [];
  }
}

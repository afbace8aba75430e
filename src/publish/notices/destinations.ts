import { shareDestinations } from '../../store/notices.js';
import type { TaskStore } from '../../store/task-store.js';
import type { Notice } from './notice.js';

export interface Destination {
  name: 'slack' | 'webhook';
  label: string;
  /** The first of these that is set holds its URL. */
  variables: string[];
  /** The least time between two requests. */
  gapMs: number;
  payload(notice: Notice): object;
}

export const destinations: Destination[] = [
  {
    name: 'slack',
    label: 'Slack',
    variables: ['SLACK_WEBHOOK_URL', 'SLACK_WEBHOOK'],
    // Slack's documented rate for a webhook.
    gapMs: 1000,
    payload: slackPayload,
  },
  { name: 'webhook', label: 'The webhook', variables: ['SWARM_WEBHOOK_URL'], gapMs: 50, payload: (notice) => notice },
];

/** Those whose URL this process has. */
export function reachableDestinations(): (Destination & { url: string })[] {
  return destinations.flatMap((destination) => {
    const url = destination.variables.map((name) => process.env[name]?.trim()).find(Boolean);
    return url ? [{ ...destination, url }] : [];
  });
}

export function describeRefusal({ label, variables }: Destination, problem: string): string {
  return `${label} did not take a message (${problem}). Check ${variables[0]}`;
}

/** Slack advises no more than this, and splits or cuts what is longer. */
export const longestText = 4000;

/** A message whose text stays text: no mention, link or formatting in it takes effect. */
export function slackPayload({ text }: { text: string }): object {
  const inert = { mrkdwn: false, parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false };
  return { text: clip(escapeText(text)), ...inert };
}

export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Never in the middle of an escape or of a character. */
function clip(escaped: string): string {
  if (escaped.length <= longestText) return escaped;
  return `${escaped.slice(0, longestText - 1).replace(/(?:&[a-z]*|[\uD800-\uDBFF])$/, '')}…`;
}

/** Those of all the project's processes. One that lacks a URL still queues the message, for another to send. */
export async function wantedDestinations(store: TaskStore): Promise<Destination[]> {
  const own = reachableDestinations().map(({ name }) => name);
  const names = await shareDestinations(store, own);
  return destinations.filter(({ name }) => names.includes(name));
}

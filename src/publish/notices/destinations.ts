import type { Notice } from './notice.js';
import { slackPayload } from './slack.js';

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

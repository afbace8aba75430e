import { secretValues } from '../../redact/known-secrets.js';
import { createRedactor } from '../../redact/redact.js';
import { plain } from '../../report/markdown.js';
import { reachableDestinations } from './destinations.js';
import { digestText } from './digest.js';
import { taskText } from './message.js';
import type { News } from './news.js';

/** What the JSON webhook gets. Slack gets its `text`. */
export type Notice = News & {
  schema: 1;
  /** The same if it has to be sent again. */
  id: string;
  at: string;
  project: string | null;
  text: string;
};

export function noticeOf(id: string, project: string | null, raw: News, label = project): Notice {
  const redact = createRedactor([...secretValues(process.env), ...reachableDestinations().map(({ url }) => url)]);
  // Before the text is made, since a secret that was clipped is no longer recognised.
  const news: News = JSON.parse(JSON.stringify(raw), (_key, value) =>
    typeof value === 'string' ? redact(value) : value,
  );
  return { schema: 1, id, at: new Date().toISOString(), project, text: textOf(news, label), ...news };
}

function textOf(news: News, project: string | null): string {
  if (news.event === 'task') return taskText(news.task);
  return news.event === 'run' ? digestText(news, project) : plain(news.message);
}

import { z } from 'zod';
import { type GitHub, unless } from './client.js';
import { visibleText } from './visible.js';

/** `null` for an account that was deleted. */
export const accountSchema = z.object({ login: z.string(), type: z.string().optional() }).nullish();
export type Account = z.infer<typeof accountSchema>;

export const commentSchema = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  html_url: z.string().optional(),
  user: accountSchema,
  body: z.string().nullish(),
  created_at: z.string().optional(),
  updated_at: z.string().optional(),
  minimized: z.unknown().optional(),
});
export type Comment = z.infer<typeof commentSchema>;

/** How swarm's own comment on an issue begins. It is posted under a maintainer's name, and holds an agent's words. */
export const statusMark = '<!-- swarm:status';

const editorSchema = z.object({ login: z.string(), __typename: z.string().optional() }).nullish();
const historySchema = z.object({
  isMinimized: z.boolean().optional(),
  lastEditedAt: z.string().nullable(),
  editor: editorSchema,
  userContentEdits: z
    .object({
      pageInfo: z.object({ hasNextPage: z.boolean() }).optional(),
      nodes: z.array(z.object({ editedAt: z.string(), editor: editorSchema })),
    })
    .nullish(),
});
type History = z.infer<typeof historySchema>;

const historyFields = `lastEditedAt editor { login __typename }
  userContentEdits(first: 100) { pageInfo { hasNextPage } nodes { editedAt editor { login __typename } } }`;

/** Who has edited a text: only maintainers or nobody, a stranger, or someone whom GitHub does not name. */
export type Editors = 'maintainers' | 'stranger' | 'unknown';

/** Says whose words count. A maintainer is a person who can write to the repository now. Everyone else is a stranger. */
export class Trust {
  private readonly writers = new Map<string, Promise<boolean>>();
  private own?: Promise<Account>;

  constructor(
    private readonly github: GitHub,
    private readonly notice: (message: string) => void,
  ) {}

  /** A bot is none, since it may repeat a stranger's words. `author_association` is no help: a member may be read-only. */
  async isMaintainer(account: Account): Promise<boolean> {
    if (!account || account.type === 'Bot' || account.login.endsWith('[bot]')) return false;
    const { login } = account;
    const known = this.writers.get(login) ?? this.canWrite(login);
    this.writers.set(login, known);
    return known;
  }

  /** The token's user. An app's or a workflow's token has none. */
  self(): Promise<Account> {
    this.own ??= this.github.call('GET /user', accountSchema).catch(unless(403, 404));
    return this.own;
  }

  /** Who has edited an issue's body at or after a time. `undefined` if the server has no history to give: REST has none. */
  async editorsOfIssue(number: number, since: number, createdAt?: string): Promise<Editors | undefined> {
    const query = `query($owner: String!, $repo: String!, $number: Int!) {
      repository(owner: $owner, name: $repo) { issue(number: $number) { ${historyFields} } } }`;
    const schema = z.object({ repository: z.object({ issue: historySchema }) });
    const { owner, repo } = this.github.home;
    const answer = await this.github.query(query, schema, { owner, repo, number });
    // The history ends with the first version, and writing that was no edit.
    const versions = answer?.repository.issue.userContentEdits?.nodes ?? [];
    if (versions.length > 1 && versions.at(-1)?.editedAt === createdAt) versions.pop();
    return answer && this.editorsIn(answer.repository.issue, since);
  }

  /** The comments that maintainers wrote, that nobody else has edited and that are not hidden, with their visible text. */
  async maintainers<T extends Comment>(comments: T[]): Promise<(T & { text: string })[]> {
    const theirs: T[] = [];
    for (const comment of comments) {
      if (!comment.body?.startsWith(statusMark) && (await this.isMaintainer(comment.user))) theirs.push(comment);
    }
    const histories = await this.historiesOf(theirs);
    const kept: (T & { text: string })[] = [];
    for (const [at, comment] of theirs.entries()) {
      const history = histories[at];
      if (history?.isMinimized || comment.minimized) continue;
      // GitHub's times are whole seconds. A server with finer ones may stamp the two a moment apart.
      const { created_at: created = '', updated_at: updated = created } = comment;
      const isUntouched = updated === created || Date.parse(updated) - Date.parse(created) < 1000;
      const editors = history ? await this.editorsIn(history, 0) : isUntouched ? 'maintainers' : 'unknown';
      const text = editors === 'maintainers' ? this.github.redact(visibleText(comment.body ?? '')) : '';
      if (text) kept.push({ ...comment, text });
      if (editors === 'maintainers') continue;
      const who = editors === 'stranger' ? 'a stranger has edited it' : 'GitHub does not say who has edited it';
      this.notice(`The comment ${comment.html_url ?? comment.id} is left out, since ${who}. Post it anew`);
    }
    return kept;
  }

  private async canWrite(username: string): Promise<boolean> {
    const route = 'GET /repos/{owner}/{repo}/collaborators/{username}/permission';
    const answer = await this.github.call(route, z.object({ permission: z.string() }), { username }).catch(unless(404));
    return ['admin', 'maintain', 'write', 'push'].includes(answer?.permission ?? '');
  }

  private async historiesOf(comments: Comment[]): Promise<(History | null | undefined)[]> {
    const query = `query($ids: [ID!]!) { nodes(ids: $ids) {
      ... on Comment { ${historyFields} } ... on Minimizable { isMinimized } } }`;
    const histories: (History | null | undefined)[] = [];
    for (let at = 0; at < comments.length; at += 100) {
      const ids = comments.slice(at, at + 100).map(({ node_id }) => node_id);
      const answer = await this.github.query(query, z.object({ nodes: z.array(historySchema.nullable()) }), { ids });
      histories.push(...ids.map((_, index) => answer?.nodes[index]));
    }
    return histories;
  }

  /** Every edit counts, and not only the last: a maintainer who mends a typo has not read the rest again. */
  private async editorsIn({ lastEditedAt, editor, userContentEdits }: History, since: number): Promise<Editors> {
    if (lastEditedAt === null || Date.parse(lastEditedAt) < since) return 'maintainers';
    const edits = [
      ...(userContentEdits?.nodes ?? []),
      ...(editor === undefined ? [] : [{ editedAt: lastEditedAt, editor }]),
    ];
    for (const { editedAt, editor: by } of edits) {
      const account = by && { login: by.login, type: by.__typename };
      if (!(Date.parse(editedAt) < since) && !(await this.isMaintainer(account))) return 'stranger';
    }
    return userContentEdits?.nodes.length && !userContentEdits.pageInfo?.hasNextPage ? 'maintainers' : 'unknown';
  }
}

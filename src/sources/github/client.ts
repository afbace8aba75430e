import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/core';
import { composePaginateRest } from '@octokit/plugin-paginate-rest';
import { execa } from 'execa';
import { z } from 'zod';
import { messageOf, SwarmError } from '../../error/swarm-error.js';
import { type HttpReply, type HttpRequest, sendRequest } from '../../process/http.js';
import type { Redact } from '../../redact/redact.js';
import { oneLine } from '../../report/markdown.js';
import { configuredApi, type HostedRepo } from './address.js';

const requestDeadlineMs = 30_000;
const longestWaitMs = 2 * 60_000;
const mostTries = 3;
const mostRedirects = 3;

const cloudTokens = ['GH_TOKEN', 'GITHUB_TOKEN'];
const tokenVariables = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN', ...cloudTokens];

const unfinishedSchema = z.object({ data: z.object({}).nullable(), errors: z.array(z.unknown()).min(1) });

type Fields = Record<string, unknown>;

interface ClientOptions {
  notice(message: string): void;
  /** Set for work that can be done later: it is not tried twice, waits out no rate limit, and ends at this signal. */
  hurry?: AbortSignal;
}

/** GitHub has answered, and said no. */
export class Refusal extends SwarmError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    const hint =
      status === 401 ? 'Run gh auth login, or set GH_TOKEN anew' : 'Check GH_REPO, and what the token may do';
    super('missing', { message, hint });
  }
}

/** For `catch`: gives `undefined` for a refusal with one of these statuses. An outage is still thrown. */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal && statuses.includes(error.status))) throw error;
    return undefined;
  };
}

/** One repository's API. Routes may use `{owner}` and `{repo}`. */
export class GitHub {
  /** Hides the token, which the project's redactor does not know if it came from gh. */
  readonly redact: Redact;
  private readonly octokit: Octokit;

  private constructor(
    readonly home: HostedRepo,
    private readonly api: string,
    token: string,
    private readonly options: ClientOptions,
  ) {
    this.redact = (text) => (token.length < 8 ? text : text.replaceAll(token, '[redacted]'));
    const fetch = (url: string, init: HttpRequest): Promise<Response> => this.fetch(url, init);
    const log = { debug() {}, info() {}, warn() {}, error() {} };
    this.octokit = new Octokit({ auth: token, baseUrl: api, userAgent: 'swarm', request: { fetch, log } });
  }

  static async open(home: HostedRepo, options: ClientOptions): Promise<GitHub> {
    const configured = configuredApi();
    const { host } = new URL(home.site);
    const isCloud = /^github\.com$|\.ghe\.com$/.test(host);
    const usual = isCloud ? `https://api.${host}` : `${home.site}/api/v3`;
    const api = configured?.site === home.site ? configured.api : usual;
    const chosen = configured?.site ?? `https://${process.env.GH_HOST?.toLowerCase() || 'github.com'}`;
    const token = await tokenFor(host, chosen !== home.site ? [] : isCloud ? cloudTokens : tokenVariables);
    return new GitHub(home, api, token, options);
  }

  call<T>(route: string, schema: z.ZodType<T>, parameters: Fields = {}): Promise<T> {
    const answer = this.octokit.request(route, this.within(parameters)).then(({ data }) => data);
    return this.checked(route, schema, answer);
  }

  /** Every page. */
  list<T>(route: string, item: z.ZodType<T>, parameters: Fields = {}): Promise<T[]> {
    const pages = composePaginateRest(this.octokit, route, this.within({ per_page: 100, ...parameters }));
    return this.checked(route, z.array(item), pages);
  }

  /**
   * `undefined` if this server's GraphQL cannot answer that. With `mustFinish`, a query that it began and could not
   * finish is an outage. Only such a reply has `data`: one that refuses the query has errors alone.
   */
  async query<T>(query: string, schema: z.ZodType<T>, variables: Fields, mustFinish = false): Promise<T | undefined> {
    const url = `${this.api.replace(/\/v3$/, '')}/graphql`;
    const answer = this.octokit.request({ method: 'POST', url, query, variables }).then(({ data }) => data);
    const reply = await this.checked('GraphQL', z.unknown(), answer).catch(unless(400, 403, 404, 405, 410, 422, 501));
    if (mustFinish && unfinishedSchema.safeParse(reply).success)
      throw outage("GitHub's GraphQL could not finish its answer");
    // An answer that comes with errors is partial, and a missing edit would read as none.
    return z.object({ data: schema, errors: z.tuple([]).nullish() }).safeParse(reply).data?.data;
  }

  private within(parameters: Fields): Fields {
    return { owner: this.home.owner, repo: this.home.repo, ...parameters };
  }

  /** Octokit's errors hold the request, so none is passed on. */
  private async checked<T>(route: string, schema: z.ZodType<T>, answer: Promise<unknown>): Promise<T> {
    try {
      return schema.parse(await answer);
    } catch (error) {
      const { cause, status, response } = error as Error & { status?: number; response?: { url: string } };
      if (cause instanceof SwarmError) throw cause;
      const what = route.replace('{owner}/{repo}', `${this.home.owner}/${this.home.repo}`);
      const why = oneLine(this.redact(messageOf(error)), 200);
      if (status && response) throw new Refusal(status, `GitHub refused ${what}: HTTP ${status}, ${why}`);
      const hint = 'Check GITHUB_API_URL and your proxy, or try again later';
      throw outage(`${new URL(this.api).host} did not answer ${what} as GitHub does`, hint);
    }
  }

  private async fetch(address: string, { method, headers, body }: HttpRequest): Promise<Response> {
    const { notice, hurry } = this.options;
    // The server gives the address of a next page. Only its path is taken, so that the token goes nowhere else.
    const url = new URL(this.api);
    ({ pathname: url.pathname, search: url.search } = new URL(address));
    const isRepeatable = method !== 'POST' || url.pathname.endsWith('/graphql');
    for (let tries = 1; ; tries += 1) {
      const reply = await this.follow(url, { method, headers, body }).catch((error: Error) => error);
      if (reply instanceof SwarmError) throw reply;
      const limitedMs = reply instanceof Error ? undefined : rateLimitMs(reply);
      const isLast = tries === mostTries || hurry !== undefined;
      if (limitedMs !== undefined) {
        const until = new Date(Date.now() + limitedMs).toLocaleTimeString([], { timeStyle: 'short' });
        const message = `GitHub's rate limit is reached, until ${until}`;
        if (isLast || limitedMs > longestWaitMs) throw outage(message, 'Try again then');
        notice(`${message}. Waiting`);
        await sleep(limitedMs);
      } else if (reply instanceof Error || isOutage(reply)) {
        const why = reply instanceof Error ? reply.message : reply.ok ? 'its answer broke off' : `HTTP ${reply.status}`;
        if (isLast || !isRepeatable) throw outage(`GitHub is not answering at ${url.host} (${why})`);
        await sleep(500 * tries);
      } else {
        const type = reply.headers.get('content-type') ?? '';
        const kept = { link: reply.headers.get('link') ?? '', 'content-type': /json/.test(type) ? type : 'text/plain' };
        const response = new Response(reply.text || null, { status: reply.status, headers: kept });
        // Octokit's pagination reads it.
        return Object.defineProperty(response, 'url', { value: url.href });
      }
    }
  }

  /** A repository that was renamed redirects within the API. A log redirects to a store, which gets no token. */
  private async follow(url: URL, request: Omit<HttpRequest, 'signal'>, left = mostRedirects): Promise<HttpReply> {
    const signal = this.options.hurry ?? AbortSignal.timeout(requestDeadlineMs);
    const reply = await sendRequest(url, { ...request, signal });
    const location = [301, 302, 307, 308].includes(reply.status) && reply.headers.get('location');
    if (!location) return reply;
    const next = new URL(location, url);
    if (left === 0 || (next.origin !== url.origin && request.method !== 'GET'))
      throw new Error('it redirects elsewhere');
    return this.follow(next, next.origin === url.origin ? request : { method: 'GET' }, left - 1);
  }
}

function outage(message: string, hint = 'Try again later'): SwarmError {
  return new SwarmError('missing', { message, hint });
}

/** A variable's token is for the one host that the user has chosen. Any other gets only gh's login for that very host. */
async function tokenFor(host: string, variables: string[]): Promise<string> {
  const given = variables.map((name) => process.env[name]?.trim()).find(Boolean);
  if (given) return given;
  const env = Object.fromEntries(tokenVariables.map((name) => [name, undefined]));
  const options = { env, reject: false, timeout: 10_000, stdin: 'ignore' } as const;
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], options);
  if (!failed && stdout.trim()) return stdout.trim();
  const hint = `Run gh auth login --hostname ${host}, or set GH_TOKEN${variables.length > 0 ? '' : ` with GH_HOST=${host}`}`;
  throw new SwarmError('missing', { message: `There is no GitHub login for ${host}`, hint });
}

/** How long GitHub wants to be left alone. Its GraphQL says so with status 200. */
function rateLimitMs({ status, headers, text }: HttpReply): number | undefined {
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  const after = Number(headers.get('retry-after') ?? Number.NaN);
  const isLimit =
    status === 429 ||
    (status === 403 && (isSpent || after >= 0 || /rate limit/i.test(text))) ||
    (isSpent && /^\{\s*"errors"/.test(text));
  if (!isLimit) return undefined;
  if (after >= 0) return after * 1000;
  const reset = Number(headers.get('x-ratelimit-reset'));
  return isSpent && reset > 0 ? Math.max(0, reset * 1000 - Date.now()) + 1000 : 60_000;
}

/** An empty body must not pass for an empty list. */
function isOutage({ status, text, headers }: HttpReply): boolean {
  return (status >= 500 && status !== 501) || (status === 200 && text === '' && headers.get('content-length') !== '0');
}

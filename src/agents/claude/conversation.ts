import type { Limit } from '../../task/hold.js';
import { totalUsage, type Usage } from '../../task/usage.js';
import type { AgentEvent } from '../event.js';
import { isObject, Json } from '../json.js';
import { type Causes, causeAmong, type FailedTurn, failureEvents } from '../transcript/limit.js';
import { type RecordReader, withoutInjectedBlocks } from '../transcript/session-file.js';
import { Tools } from './tools.js';

const none: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
const tokenKinds = ['inputTokens', 'cachedTokens', 'outputTokens'] as const;
const messagesRemembered = 100;

/** Reads the lines of one `claude -p --output-format stream-json` run. The last `message` is the answer. */
export function claudeStreamReader(): (line: string) => AgentEvent[] {
  const conversation = new Conversation();
  return (line) => {
    const events = conversation.read(Json.parse(line), Date.now());
    return events ? [{ kind: 'working', running: conversation.tools.running().length > 0 }, ...events] : [];
  };
}

/** Reads the stream and the session file alike: their `user` and `assistant` lines differ only in a few names. */
export class Conversation implements RecordReader {
  readonly tools = new Tools();
  /** The sum of the messages until the CLI gives its own total, which a killed run never does. */
  private usage = none;
  private readonly counted = new Map<string, Usage>();
  /** The API error that the model has not answered since. */
  private failure?: FailedTurn;
  /** From the latest rate-limit event, if that was a refusal. */
  private resetsAt?: number;
  private lastSaid?: string;
  /** A slash command is a prompt only if the model answers it. Others, such as `/model`, run in the CLI. */
  private slashCommand?: string;

  read(line: Json, at: number): AgentEvent[] | undefined {
    const fromSubagent = line.get('isSidechain') || line.get('parent_tool_use_id');
    switch (line.get('type')) {
      case 'user':
        return fromSubagent ? undefined : this.user(line);
      case 'assistant':
        return [...(fromSubagent ? [] : this.assistant(line, at)), ...this.count(line.at('message'))];
      case 'attachment':
        return queuedPrompt(line.at('attachment'));
      case 'system':
        return this.notice(line);
      case 'rate_limit_event':
        this.resetsAt = resetTime(line.at('rate_limit_info'));
        return [];
      case 'cost-state':
        return [this.total(line)];
      case 'result': {
        const denials = line.list('permission_denials').flatMap((denial) => this.tools.deny(denial));
        return [...denials, ...this.tools.abandon(), this.total(line), ...this.ending(line)];
      }
      default:
        return undefined;
    }
  }

  finish(): AgentEvent[] {
    return [...this.tools.abandon(), ...(this.failure ? failureEvents(this.failure) : [])];
  }

  private user(line: Json): AgentEvent[] {
    const results = line.list('message', 'content').filter((block) => block.get('type') === 'tool_result');
    const answers = results.flatMap((block) => this.tools.answer(block, line));
    const isCliText = ['isMeta', 'isSynthetic', 'isCompactSummary'].some((flag) => line.get(flag));
    if (isCliText || line.get('promptSource') === 'system' || line.get('origin', 'kind') === 'task-notification')
      return answers;
    const texts = line.texts('message', 'content');
    this.slashCommand = texts.map(slashCommand).find(Boolean);
    return [...answers, ...typed(texts)];
  }

  private assistant(line: Json, at: number): AgentEvent[] {
    const error = line.text('error');
    if (error || line.get('isApiErrorMessage')) {
      const message = line.texts('message', 'content').join('\n');
      this.failure = { message, cause: claudeCause(message, error), resetsAt: resetTime(line.at('quotaLimits')), at };
      return [{ kind: 'error', message }];
    }
    if (line.get('message', 'model') === '<synthetic>') return [];
    const events: AgentEvent[] = this.slashCommand ? [{ kind: 'user', text: this.slashCommand }] : [];
    [this.failure, this.slashCommand] = [undefined, undefined];
    for (const block of line.list('message', 'content')) {
      const text = block.get('type') === 'text' ? block.text('text') : block.text();
      this.lastSaid = text ?? this.lastSaid;
      if (text !== undefined) events.push({ kind: 'message', text });
      if (block.get('type') === 'tool_use') events.push(...this.tools.start(block));
    }
    return events;
  }

  private notice(line: Json): AgentEvent[] | undefined {
    const [subtype, id, status] = [line.get('subtype'), line.text('session_id'), line.number('error_status')];
    if (subtype === 'init' && id) return [{ kind: 'session', id, cwd: line.text('cwd') }];
    if (subtype === 'permission_denied') return this.tools.deny(line);
    // A request that got no answer has no status.
    if (subtype !== 'api_retry' || (status && claudeCause('', line.text('error'), status) !== 'outage'))
      return undefined;
    return [{ kind: 'error', message: `API Error: ${status ?? 'no answer'}. Trying again`, outage: true }];
  }

  private ending(line: Json): AgentEvent[] {
    const [subtype = 'success', result = ''] = [line.text('subtype'), line.text('result')];
    if (subtype === 'error_max_structured_output_retries') return [{ kind: 'end', unanswered: true }];
    // An API failure keeps the subtype `success`.
    if (!line.get('is_error') && subtype === 'success') {
      const text = line.get('structured_output') ? JSON.stringify(line.get('structured_output')) : result;
      return text === this.lastSaid ? [{ kind: 'end' }] : [{ kind: 'message', text }, { kind: 'end' }];
    }
    // The result can repeat the model's last words, and those are no error message.
    const own = result === this.lastSaid ? '' : result;
    const message = line.texts('errors').join('; ') || own || this.failure?.message || subtype;
    const cause = this.failure?.cause ?? claudeCause(message, line.number('api_error_status'));
    return failureEvents({ message, cause, resetsAt: this.resetsAt });
  }

  /** Every block of a message repeats its usage, and a later block may raise it. */
  private count(message: Json): AgentEvent[] {
    const id = message.text('id');
    if (!id || !message.get('usage')) return [];
    const [usage, earlier = none] = [usageOf(message.at('usage')), this.counted.get(id)];
    this.counted.set(id, usage);
    const [oldest = id] = this.counted.keys();
    if (this.counted.size > messagesRemembered) this.counted.delete(oldest);
    const raised = tokenKinds.filter((name) => usage[name] !== earlier[name]);
    for (const name of raised) this.usage = { ...this.usage, [name]: this.usage[name] + usage[name] - earlier[name] };
    return raised.length > 0 ? [{ kind: 'usage', ...this.usage }] : [];
  }

  private total(line: Json): AgentEvent {
    const models = Object.values(line.table('modelUsage')).map((model) => usageOf(new Json(model)));
    if (isObject(line.get('modelUsage'))) this.usage = totalUsage(models) ?? none;
    else if (line.get('usage')) this.usage = usageOf(line.at('usage'));
    const costUsd = line.number('total_cost_usd') ?? line.number('totalCostUSD') ?? this.usage.costUsd;
    this.usage = { ...this.usage, costUsd };
    return { kind: 'usage', ...this.usage };
  }
}

/** Anthropic counts the cached tokens apart from the other input. A message's names are in snake case, a model's not. */
function usageOf(usage: Json): Usage {
  const cachedTokens = usage.sum('cache_read_input_tokens', 'cacheReadInputTokens');
  const fresh = usage.sum('input_tokens', 'cache_creation_input_tokens', 'inputTokens', 'cacheCreationInputTokens');
  return { inputTokens: fresh + cachedTokens, cachedTokens, outputTokens: usage.sum('output_tokens', 'outputTokens') };
}

function resetTime(limit: Json): number | undefined {
  return (limit.get('status') === 'rejected' && limit.sum('resetsAt') * 1000) || undefined;
}

const byCode: Causes = [
  ['usage', /^(?:rate_limit|429)$/],
  ['quota', /^(?:billing_error|402)$/],
  ['login', /^(?:authentication_failed|401)$/],
  ['outage', /^(?:server_error|overloaded|408|50[0234]|529)$/],
];

/** For the versions that give an API error no code. */
const byWording: Causes = [
  ['quota', /^Credit balance is too low/],
  ['usage', /^API Error: 429\b|^[\w -]{0,30}limit reached|^You.ve hit your [\w -]{0,20}limit/],
  ['login', /API Error: 401\b|Invalid API key|Not logged in|run \/login/],
  ['outage', /^API Error: (?:408\b|5\d\d\b|Repeated 529|Connection error|Unable to connect|Request timed out)/],
];

export function claudeCause(message: string, ...codes: unknown[]): Limit['cause'] | undefined {
  // Its code is that of a lapsed login or of an outage, depending on the version.
  if (/another Claude Code process is refreshing/.test(message)) return 'refresh';
  return codes.map((code) => causeAmong(byCode, String(code))).find(Boolean) ?? causeAmong(byWording, message);
}

const reminder = /^<system-reminder>.*?(?:<\/system-reminder>|(?!.))/gms;
const notices = [
  '[Request interrupted by user',
  'Caveat: The messages below were generated by the user',
  'This session is being continued from a previous conversation',
];

/** What the person typed, out of the text blocks of a user message. */
function typed(blocks: string[]): AgentEvent[] {
  const own = blocks
    .map((block) => withoutInjectedBlocks(block).replace(reminder, '').trim())
    .filter((text) => text !== '' && !notices.some((notice) => text.startsWith(notice)));
  return own.length > 0 ? [{ kind: 'user', text: own.join('\n') }] : [];
}

/** What the person typed while the model was at work. */
function queuedPrompt(attachment: Json): AgentEvent[] | undefined {
  const isPrompt =
    attachment.get('type') === 'queued_command' && (attachment.get('commandMode') ?? 'prompt') === 'prompt';
  return isPrompt && !attachment.get('isMeta') ? typed(attachment.texts('prompt')) : undefined;
}

/** The slash command in a user message, as it was typed. */
function slashCommand(text: string): string | undefined {
  const part = (name: string): string => text.split(`<command-${name}>`)[1]?.split(`</command-${name}>`)[0] ?? '';
  return text.startsWith('<command-') && part('name') ? `${part('name')} ${part('args')}`.trim() : undefined;
}

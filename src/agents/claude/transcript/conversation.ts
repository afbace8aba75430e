import { z } from 'zod';
import type { AgentEvent } from '../../event.js';
import type { Failure } from '../../transcript/limit.js';
import { byType, contentText, field, maybe, type Rule, rule, textsOf } from '../../transcript/rules.js';
import { claudeCause } from './failure.js';
import { Tools } from './tools.js';
import { messageUsage, UsageMeter } from './usage.js';
import { slashCommand, typedText } from './user-text.js';

/** What the stream and the session file share: their `user` and `assistant` lines differ only in a few names. */
export interface Conversation {
  tools: Tools;
  meter: UsageMeter;
  /** The time of the current line. */
  at: number;
  /** The API error that the model has not answered since. */
  failure?: Failure;
  lastSaid?: string;
  /** A slash command is a prompt only if the model answers it. Others, such as `/model`, run in the CLI. */
  slashCommand?: string;
}

export function newConversation(): Conversation {
  return { tools: new Tools(), meter: new UsageMeter(), at: Date.now() };
}

const flag = maybe(z.boolean());
const text = maybe(z.string());
const anything = z.unknown().optional();
const blocks = anything.transform((content) => [content].flat());

const assistantBlock = byType<Conversation>({
  text: rule(z.object({ text: z.string() }), ({ text }, conversation) => {
    conversation.lastSaid = text;
    return [{ kind: 'message', text }];
  }),
  tool_use: rule(z.object({ id: z.string(), name: z.string(), input: anything }), ({ id, name, input }, { tools }) =>
    tools.start(id, name, input),
  ),
});

export const assistantLine: Rule<Conversation> = rule(
  z.object({
    message: z.object({ id: text, model: text, content: blocks, usage: maybe(messageUsage) }),
    error: text,
    isApiErrorMessage: flag,
    quotaLimits: maybe(z.object({ status: z.literal('rejected'), resetsAt: z.number() })),
    isSidechain: flag,
    parent_tool_use_id: text,
  }),
  ({ message: { id, model, content, usage }, error, quotaLimits, ...line }, conversation) => {
    const spent = id && usage ? conversation.meter.count(id, usage) : [];
    if (line.isSidechain || line.parent_tool_use_id) return spent;
    if (error || line.isApiErrorMessage) {
      const message = textsOf(content).join('\n');
      const resetsAt = quotaLimits && quotaLimits.resetsAt * 1000;
      conversation.failure = { message, cause: claudeCause(message, error), resetsAt, at: conversation.at };
      return [{ kind: 'error', message }];
    }
    if (model === '<synthetic>') return [];
    const asked = userEvents(conversation.slashCommand);
    conversation.failure = undefined;
    conversation.slashCommand = undefined;
    const shaped = content.map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block));
    return [...asked, ...shaped.flatMap((block) => assistantBlock(block, conversation) ?? []), ...spent];
  },
);

const toolResult = z.object({ tool_use_id: z.string(), content: contentText, is_error: flag });

export const userLine: Rule<Conversation> = rule(
  z.object({
    message: z.object({ content: blocks }),
    toolUseResult: anything,
    tool_use_result: anything,
    toolDenialKind: text,
    promptSource: text,
    origin: maybe(z.object({ kind: z.string() })),
    isMeta: flag,
    isSynthetic: flag,
    isCompactSummary: flag,
    isSidechain: flag,
    parent_tool_use_id: text,
  }),
  ({ message: { content }, ...line }, conversation) => {
    if (line.isSidechain || line.parent_tool_use_id) return undefined;
    const shared = { detail: line.toolUseResult ?? line.tool_use_result, denied: line.toolDenialKind !== undefined };
    const answers = content
      .filter((block) => field(block, 'type') === 'tool_result')
      .flatMap((block) => toolResult.safeParse(block).data ?? [])
      .flatMap(({ tool_use_id: id, content: text, is_error: isError = false }) =>
        conversation.tools.answer({ id, text, isError, ...shared }),
      );
    const fromCli = line.isMeta || line.isSynthetic || line.isCompactSummary || line.promptSource === 'system';
    if (fromCli || line.origin?.kind === 'task-notification') return answers;
    const texts = textsOf(content);
    conversation.slashCommand = texts.map(slashCommand).find(Boolean);
    return [...answers, ...userEvents(typedText(texts))];
  },
);

export function userEvents(text: string | undefined): AgentEvent[] {
  return text ? [{ kind: 'user', text }] : [];
}

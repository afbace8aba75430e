import { z } from 'zod';
import type { AgentEvent } from '../event.js';
import { failureEvents } from '../transcript/limit.js';
import { byType, field, maybe, parseJson, type Rule, rule } from '../transcript/rules.js';
import { assistantLine, type Conversation, newConversation, userLine } from './transcript/conversation.js';
import { claudeCause } from './transcript/failure.js';
import { messageUsage, modelUsage } from './transcript/usage.js';

interface Stream extends Conversation {
  /** From the latest rate-limit event, if that was a refusal. */
  resetsAt?: number;
}

/** Reads the lines of one `claude -p --output-format stream-json` run. The last `message` is the answer. */
export function claudeStreamReader(): (line: string) => AgentEvent[] {
  const stream: Stream = newConversation();
  return (line) => streamLine(parseJson(line), stream) ?? [];
}

const text = maybe(z.string());
const denial = z.object({
  tool_name: z.string(),
  tool_use_id: text,
  tool_input: z.unknown().optional(),
  message: text,
});

const init = rule(
  z.object({ subtype: z.literal('init'), session_id: z.string(), cwd: text }),
  ({ session_id, cwd }) => [{ kind: 'session', id: session_id, cwd }],
);

const denied: Rule<Stream> = rule(denial.extend({ subtype: z.literal('permission_denied') }), (event, { tools }) =>
  tools.deny(event.tool_use_id, event.tool_name, event.tool_input ?? event.message),
);

const retry = rule(
  z.object({ subtype: z.literal('api_retry'), error: text, error_status: maybe(z.number()) }),
  // A request that got no answer has no status.
  ({ error, error_status: status }) =>
    !status || claudeCause('', error, status) === 'outage'
      ? [{ kind: 'error', message: `API Error: ${status ?? 'no answer'}. Trying again`, outage: true }]
      : [],
);

const resultLine = z.object({
  subtype: z.string().catch('success'),
  is_error: maybe(z.boolean()),
  result: z.string().catch(''),
  structured_output: z.unknown().optional(),
  errors: z.array(z.string()).catch([]),
  api_error_status: maybe(z.number()),
  total_cost_usd: maybe(z.number()),
  modelUsage: maybe(modelUsage),
  usage: maybe(messageUsage),
  permission_denials: z.array(denial).catch([]),
});

const result: Rule<Stream> = rule(resultLine, (line, stream) => {
  const { tools, meter } = stream;
  return [
    ...line.permission_denials.flatMap((call) => tools.deny(call.tool_use_id, call.tool_name, call.tool_input)),
    ...tools.abandon(),
    meter.settle(line.modelUsage ?? line.usage, line.total_cost_usd),
    ...ending(line, stream),
  ];
});

const streamLine = byType<Stream>({
  system: (line, stream) => init(line, stream) ?? denied(line, stream) ?? retry(line, stream),
  assistant: assistantLine,
  user: userLine,
  rate_limit_event: rule(
    z.object({ rate_limit_info: z.object({ status: z.string(), resetsAt: maybe(z.number()) }) }),
    ({ rate_limit_info: { status, resetsAt } }, stream) => {
      stream.resetsAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined;
      return [];
    },
  ),
  result,
});

function ending(line: z.output<typeof resultLine>, stream: Stream): AgentEvent[] {
  if (line.subtype === 'error_max_structured_output_retries') return [{ kind: 'end', unanswered: true }];
  // An API failure keeps the subtype `success`.
  if (line.is_error || line.subtype !== 'success') return failed(line, stream);
  const answer = line.structured_output ? JSON.stringify(line.structured_output) : line.result;
  return answer === stream.lastSaid ? [{ kind: 'end' }] : [{ kind: 'message', text: answer }, { kind: 'end' }];
}

function failed(line: z.output<typeof resultLine>, { failure, resetsAt, lastSaid }: Stream): AgentEvent[] {
  // The result can repeat the model's last words, and those are no error message.
  const own = line.result === lastSaid ? '' : line.result;
  const message = line.errors.join('; ') || own || failure?.message || line.subtype;
  const cause = failure?.cause ?? claudeCause(message, line.api_error_status);
  return failureEvents({ message, cause, resetsAt, at: Date.now() });
}

const claudeMessage = z.object({ message: z.object({ content: z.array(z.unknown()) }) });

/** Says after each line of Claude Code's `stream-json` whether a command is running. */
export function claudeWorking(): (line: string) => boolean {
  const running = new Set<unknown>();
  return (line) => {
    const json = parseJson(line);
    for (const block of claudeMessage.safeParse(json).data?.message.content ?? []) {
      if (field(block, 'type') === 'tool_use' && field(block, 'name') === 'Bash') running.add(field(block, 'id'));
      if (field(block, 'type') === 'tool_result') running.delete(field(block, 'tool_use_id'));
    }
    if (field(json, 'type') === 'result') running.clear();
    return running.size > 0;
  };
}

import { z } from 'zod';
import type { AgentEvent } from '../event.js';
import { failureEvents } from '../transcript/limit.js';
import { byType, maybe, parseJson, type Rule, rule } from '../transcript/rules.js';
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

const resultLine = z.object({
  subtype: z.string().catch('success'),
  is_error: maybe(z.boolean()),
  result: z.string().catch(''),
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
    // An API failure keeps the subtype `success`.
    ...(line.is_error || line.subtype !== 'success' ? failed(line, stream) : answered(line.result, stream)),
  ];
});

const streamLine = byType<Stream>({
  system: (line, stream) => init(line, stream) ?? denied(line, stream),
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

function answered(answer: string, { lastSaid }: Stream): AgentEvent[] {
  return answer === lastSaid ? [{ kind: 'end' }] : [{ kind: 'message', text: answer }, { kind: 'end' }];
}

function failed(line: z.output<typeof resultLine>, { failure, resetsAt, lastSaid }: Stream): AgentEvent[] {
  // The result can repeat the model's last words, and those are no error message.
  const own = line.result === lastSaid ? '' : line.result;
  const message = line.errors.join('; ') || own || failure?.message || line.subtype;
  const cause = failure?.cause ?? claudeCause(message, line.api_error_status);
  return failureEvents({ message, cause, resetsAt, at: Date.now() });
}

import { mkdirSync } from 'node:fs';
import { player, sendError, sendEvents, serveJson, turnOf } from './model-server.mjs';

/** A scripted model for the real Claude Code CLI. A step may also be `{ tool, input }`. */
export async function startClaudeModel(folder, script) {
  const { prompts, calls, next } = player(script);
  const requests = [];
  const keys = [];
  const server = await serveJson((request, body, response) => {
    if (!/\/v1\/messages(\?|$)/.test(request.url)) return sendError(response, { status: 404 });
    const id = `${requests.push(body)}`;
    keys.push(request.headers['x-api-key'] ?? request.headers.authorization);
    const said = body.messages
      .filter(({ role }) => role === 'user')
      .map(({ content }) => (typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? [])));
    const schema = body.tools?.find(({ name }) => name === 'StructuredOutput')?.input_schema;
    const session = request.headers['x-claude-code-session-id'] ?? body.metadata.user_id;
    const scripted = next(session, { ...turnOf(said.flat(), said[0].at(-1)), schema });
    const step = scripted.json ? { ...scripted, ...structured(scripted.json, schema) } : scripted;
    if (step.drop) return response.destroy();
    if (step.status) return sendError(response, step);
    if (!step.hang) sendEvents(response, eventsFor(step, id, body.model), step.headers);
  });
  mkdirSync(folder, { recursive: true });
  const quiet = ['CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', 'DISABLE_TELEMETRY', 'DISABLE_ERROR_REPORTING'];
  const env = {
    CLAUDE_CONFIG_DIR: folder,
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: 'dummy',
    ...Object.fromEntries([...quiet, 'DISABLE_AUTOUPDATER'].map((name) => [name, '1'])),
  };
  return { prompts, calls, requests, keys, close: server.close, env };
}

function eventsFor(step, id, model) {
  const call = toolCall(step);
  const block = call ? { type: 'tool_use', id: `toolu_${id}`, name: call.tool, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: step.say };
  const usage = { input_tokens: step.tokens ?? 100, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 20 } },
    { type: 'message_stop' },
  ];
}

function structured(json, schema) {
  return schema ? { tool: 'StructuredOutput', input: json } : { say: JSON.stringify(json) };
}

function toolCall({ sh, write, text, tool, input }) {
  if (sh !== undefined) return { tool: 'Bash', input: { command: sh } };
  if (write !== undefined) return { tool: 'Write', input: { file_path: write, content: text } };
  return tool && { tool, input };
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { player, sendData, sendError, serveJson } from './model-server.mjs';

/** A scripted model for the real OpenCode, whose settings go in `folder`. */
export async function startOpenCodeModel(folder, script) {
  const { prompts, calls, next } = player(script);
  const [requests, headers] = [[], []];
  const server = await serveJson((request, body, response) => {
    if (!request.url.endsWith('/chat/completions')) return sendError(response, { status: 404 });
    const id = `r${requests.push(body)}`;
    headers.push(request.headers);
    const { content } = body.messages.findLast(({ role }) => role === 'user');
    const prompt = typeof content === 'string' ? content : content.map(({ text }) => text).join('');
    const step = next(request.headers['x-session-affinity'], { turn: 0, prompt });
    if (step.drop) return response.destroy();
    if (step.status) return sendError(response, step);
    if (step.hang) return;
    const delta = deltaFor(step, id);
    const usage = { prompt_tokens: step.tokens ?? 100, completion_tokens: 20 };
    sendData(response, [
      { id, choices: [{ index: 0, delta }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' }], usage },
    ]);
  });
  const options = { baseURL: `${server.url}/v1`, apiKey: '{env:SCRIPTED_API_KEY}' };
  const scripted = { npm: '@ai-sdk/openai-compatible', options, models: { m: {}, other: {} } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'opencode.json'), JSON.stringify({ model: 'scripted/m', provider: { scripted } }));
  const env = { SCRIPTED_API_KEY: 'dummy' };
  return { prompts, calls, requests, headers, close: server.close, url: server.url, env };
}

function deltaFor({ sh, write, text, say, json }, id) {
  const call = (name, input) => ({
    tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  });
  if (sh !== undefined) return call('bash', { command: sh, description: 'Runs a command' });
  if (write !== undefined) return call('write', { filePath: write, content: text });
  return { role: 'assistant', content: say ?? JSON.stringify(json) };
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { player, sendData, sendError, serveJson } from './model-server.mjs';

/** A scripted model for the real Gemini CLI, whose settings go in `folder`. */
export async function startGeminiModel(folder, script) {
  const { prompts, calls, next } = player(script);
  const [requests, headers] = [[], []];
  const server = await serveJson((request, body, response) => {
    if (!request.url.includes(':streamGenerateContent')) return sendError(response, { status: 404 });
    requests.push(body);
    headers.push(request.headers);
    const said = body.contents.flatMap(({ role, parts }) =>
      role === 'user' ? parts.flatMap((it) => it.text ?? []) : [],
    );
    // The first text names the call's own temporary folder.
    const step = next(said[0], { turn: 0, prompt: said.at(-1) });
    if (step.drop) return response.destroy();
    if (step.status) return sendError(response, step);
    if (step.hang) return;
    const usageMetadata = { promptTokenCount: step.tokens ?? 100, candidatesTokenCount: 20 };
    const content = { role: 'model', parts: [partFor(step)] };
    sendData(response, [{ candidates: [{ content, finishReason: 'STOP' }], usageMetadata }]);
  });
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    model: { name: 'gemini-2.5-pro' },
    privacy: { usageStatisticsEnabled: false },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'settings.json'), `// Mine\n${JSON.stringify(settings)}`);
  const env = { GOOGLE_GEMINI_BASE_URL: server.url, GEMINI_API_KEY: 'dummy' };
  return { prompts, calls, requests, headers, close: server.close, url: server.url, env };
}

function partFor({ sh, write, text, say, json }) {
  if (sh !== undefined) return { functionCall: { name: 'run_shell_command', args: { command: sh } } };
  if (write !== undefined) return { functionCall: { name: 'write_file', args: { file_path: write, content: text } } };
  return { text: say ?? JSON.stringify(json) };
}

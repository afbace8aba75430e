import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { player, sendError, sendEvents, serveJson, turnOf } from './model-server.mjs';

/** A scripted model for the real Codex CLI. `env` points Codex at it, and at a fresh home in `folder`. */
export async function startCodexModel(folder, script) {
  const { prompts, calls, next } = player(script);
  const requests = [];
  const headers = [];
  const server = await serveJson((request, body, response) => {
    if (!request.url.endsWith('/responses')) return sendError(response, { status: 404 });
    const id = `r${requests.push(body)}`;
    headers.push(request.headers);
    const said = body.input
      .filter(({ role }) => role === 'user')
      .map(({ content }) => content.map(({ text }) => text).join(''));
    const step = next(request.headers['thread-id'], {
      ...turnOf(said, said.at(-1)),
      schema: body.text?.format?.schema,
    });
    if (step.drop) return response.destroy();
    if (step.status) return sendError(response, step);
    if (step.hang) return;
    const input = step.tokens ?? 100;
    const usage = { input_tokens: input, output_tokens: 20, total_tokens: input + 20 };
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemFor(step, id, body.tools === undefined) },
      { type: 'response.completed', response: { id, usage } },
    ]);
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.toml'), settings(server.url));
  return {
    prompts,
    calls,
    requests,
    headers,
    close: server.close,
    env: { CODEX_HOME: folder, SCRIPTED_API_KEY: 'dummy' },
  };
}

/** The default model calls its tools from JavaScript. One that Codex does not know calls them directly. */
function itemFor({ sh, write, text, say, json, tool, input, phase = 'final_answer' }, id, codeMode) {
  const command = JSON.stringify({ cmd: sh, yield_time_ms: 30_000 });
  if (sh !== undefined && !codeMode)
    return { type: 'function_call', call_id: id, name: 'exec_command', arguments: command };
  const call = (code) => ({ type: 'custom_tool_call', call_id: id, name: 'exec', input: `text(await ${code})` });
  if (sh !== undefined) return call(`tools.exec_command(${command})`);
  if (tool !== undefined) return call(`tools.${tool}(${JSON.stringify(input)})`);
  if (write !== undefined) {
    const patch = `*** Begin Patch\n*** Add File: ${write}\n${text.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`;
    return call(`tools.apply_patch(${JSON.stringify(patch)})`);
  }
  const content = [{ type: 'output_text', text: say ?? JSON.stringify(json) }];
  return { type: 'message', id, role: 'assistant', phase, content };
}

/** Everything that would make Codex talk to another host is off. */
function settings(url) {
  const features = ['plugins', 'remote_plugin', 'apps', 'tool_suggest', 'skill_mcp_dependency_install'];
  const updates = ['daemon_auto_start', 'daemon_updates', 'in_app_updates'];
  return [
    'model_provider = "scripted"',
    'model_providers.scripted.name = "scripted"',
    `model_providers.scripted.base_url = "${url}/v1"`,
    'model_providers.scripted.env_key = "SCRIPTED_API_KEY"',
    `chatgpt_base_url = "${url}/chatgpt/"`,
    `openai_base_url = "${url}/v1"`,
    'cli_auth_credentials_store = "file"',
    'check_for_update_on_startup = false',
    'web_search = "disabled"',
    'analytics.enabled = false',
    'feedback.enabled = false',
    'otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }',
    ...[...features, ...updates].map((feature) => `features.${feature} = false`),
    '',
  ].join('\n');
}

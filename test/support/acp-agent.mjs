#!/usr/bin/env node
// A stand-in that speaks the Agent Client Protocol: it runs the `sh` block of its prompt, and says what that prints.
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const next = async () => JSON.parse((await lines.next()).value ?? process.exit());
let model = 'usual';

const methods = {
  initialize: () => ({ protocolVersion: 1 }),
  'session/new': () => ({
    sessionId: 's',
    configOptions: [{ id: 'm', name: 'Model', category: 'model', type: 'select', currentValue: model, options: [] }],
  }),
  'session/set_config_option': ({ value }) => {
    model = value;
    return { configOptions: [] };
  },
  'session/prompt': async ({ prompt }) => {
    const options = ['reject_once', 'allow_always'].map((kind) => ({ kind, name: kind, optionId: kind }));
    const params = { sessionId: 's', toolCall: { toolCallId: 't' }, options };
    send({ id: 'ask', method: 'session/request_permission', params });
    if ((await next()).result.outcome.optionId !== 'allow_always') return { stopReason: 'refusal' };
    const [, command] = /```sh\n(.*?)```/s.exec(prompt[0].text);
    update({ sessionUpdate: 'tool_call', toolCallId: 't', kind: 'execute', title: command, status: 'in_progress' });
    const { stdout } = spawnSync('bash', ['-c', command], { encoding: 'utf8', env: { ...process.env, MODEL: model } });
    update({ sessionUpdate: 'tool_call_update', toolCallId: 't', status: 'completed' });
    for (const text of stdout) update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    return {
      stopReason: 'end_turn',
      usage: { inputTokens: 5, cachedReadTokens: 10, outputTokens: 2, totalTokens: 17 },
    };
  },
};

for (;;) {
  const { id, method, params } = await next();
  send({ id, result: await methods[method](params) });
}

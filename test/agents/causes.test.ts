import { expect, test } from 'vitest';
import { claudeCause } from '../../src/agents/claude/conversation.js';
import { codexCauses } from '../../src/agents/codex/stream.js';
import { causeAmong } from '../../src/agents/transcript/limit.js';

test.for([
  ['We’re currently experiencing high demand, which may cause temporary errors.', 'outage'],
  ['stream disconnected before completion: idle timeout waiting for SSE', 'outage'],
  ['unexpected status 408 Request Timeout', 'outage'],
  ['Failed to refresh token: error sending request', 'outage'],
  ['Your access token could not be refreshed because your refresh token was already used.', 'refresh'],
  ['Your access token could not be refreshed because your refresh token has expired.', 'login'],
  ['Codex ran out of room in the model’s context window.', undefined],
  ['unexpected status 400 Bad Request: at most 512 tools', undefined],
])('Codex: %s', ([message, cause]) => {
  expect(causeAmong(codexCauses, message)).toBe(cause);
});

test.for([
  ['API Error: 522 Connection timed out', 'outage'],
  ['API Error: Connection error.', 'outage'],
  ['API Error: 400 the limit is 500', undefined],
  ['Prompt is too long', undefined],
])('Claude Code, with no code: %s', ([message, cause]) => {
  expect(claudeCause(message)).toBe(cause);
});

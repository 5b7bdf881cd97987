// The engine with a scripted outside agent, which is a real process. Commands go to a recorder.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEngine } from './engine.ts';
import { tempFolder } from './folders.ts';

export const PICKED = { choice: { agent: 'scripted' }, deliberate: true };

/** `faults` has the error for a method, such as `{ 'session/new': [-32000, 'Sign in'] }`. */
export function scriptedAgent({ capabilities, faults, config, env } = {}) {
  const options = JSON.stringify({ capabilities, faults, config });
  const folder = tempFolder({ options, scripts: '[]', heard: '' });
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const all = () =>
    read('heard')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const heard = (method) => all().filter((entry) => entry.method === method);
  return {
    entry: {
      command: process.execPath,
      args: [join(import.meta.dirname, 'scripted-agent.mjs'), folder],
      env,
    },
    all,
    heard,
    answers: () => all().filter(({ answer }) => answer),
    prompts: () =>
      heard('session/prompt').map(({ prompt }) => prompt.map(({ text }) => text).join('\n')),
    /** Each argument is the list of steps for one prompt. */
    script: (...scripts) => writeFileSync(join(folder, 'scripts'), JSON.stringify(scripts)),
  };
}

export async function startWithAgent({ agent: given, settings, agentLimits, ...options } = {}) {
  const agent = scriptedAgent(given);
  const rig = await startEngine({
    ...options,
    agentLimits: { trailMs: 10, ...agentLimits },
    settings: { agents: { scripted: agent.entry }, ...settings },
  });
  const path = (name) => join(rig.folder, name);
  return { ...rig, agent, path, text: (name) => readFileSync(path(name), 'utf8') };
}

export const say = (text, sessionUpdate = 'agent_message_chunk') => ({
  update: { sessionUpdate, content: { type: 'text', text } },
});

export const report = (toolCallId, fields) => ({
  update: { sessionUpdate: 'tool_call', toolCallId, title: 'A tool', ...fields },
});

export const finish = (toolCallId, text = 'ok', status = 'completed') => ({
  update: {
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status,
    content: [{ type: 'content', content: { type: 'text', text } }],
  },
});

export const ask = (method, params) => ({ ask: method, params });

export function permit(toolCallId, fields, kinds = ['allow_always', 'allow_once', 'reject_once']) {
  const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
  return ask('session/request_permission', { toolCall: { toolCallId, ...fields }, options });
}

export const running = (command, more) => ({ kind: 'execute', rawInput: { command, ...more } });

export const editing = (path, oldText, newText) => ({
  kind: 'edit',
  content: [{ type: 'diff', path, oldText, newText }],
});

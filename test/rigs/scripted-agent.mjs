// An ACP agent on the official SDK that does as its script says. See agents.ts.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';

const [folder] = process.argv.slice(2);
const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const note = (entry) => appendFileSync(join(folder, 'heard'), `${JSON.stringify(entry)}\n`);
const { capabilities = { loadSession: true }, faults = {} } = read('options');
let onCancel;
let terminalId;

function nextScript() {
  const [script = [], ...rest] = read('scripts');
  writeFileSync(join(folder, 'scripts'), JSON.stringify(rest));
  return script;
}

async function ask(client, method, params) {
  try {
    const result = await client.request(method, { terminalId, ...params });
    terminalId = result?.terminalId ?? terminalId;
    note({ answer: method, ...result });
  } catch (error) {
    note({ answer: method, error: error.message, code: error.code });
  }
}

/** Resolves to the response, if the step ends the prompt. */
async function act(step, client, sessionId) {
  const again = (each) => act(each, client, sessionId);
  if (step.update) await client.notify('session/update', { sessionId, update: step.update });
  if (step.ask) await ask(client, step.ask, { sessionId, ...step.params });
  if (step.parallel) await Promise.all(step.parallel.map(again));
  if (step.later) setTimeout(again, 5, step.later);
  if (step.sleep) await sleep(step.sleep);
  if (step.write) writeFileSync(...step.write);
  if (step.raw) process.stdout.write(step.raw.repeat(step.times ?? 1));
  if (step.child) note({ child: spawn('sleep', ['60'], { stdio: 'ignore' }).pid });
  if (step.stderr) process.stderr.write(step.stderr);
  if (step.exit) process.exit(step.exit);
  if (step.error) throw new acp.RequestError(...step.error);
  if (step.hang === 'deaf') await new Promise(() => setInterval(() => {}, 1000));
  if (step.hang) return new Promise((end) => (onCancel = () => end({ stopReason: 'cancelled' })));
  return step.respond;
}

const handlers = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: capabilities }),
  'session/new': () => ({ sessionId: randomUUID() }),
  async 'session/load'({ client, params }) {
    const content = { type: 'text', text: 'replayed' };
    const update = { sessionUpdate: 'agent_message_chunk', content };
    await act({ update, later: { update } }, client, params.sessionId);
    return {};
  },
  async 'session/prompt'({ client, params }) {
    for (const step of nextScript()) {
      const response = await act(step, client, params.sessionId);
      if (response) return response;
    }
    return { stopReason: 'end_turn' };
  },
};

const agent = acp.agent({ name: 'scripted' }).onNotification('session/cancel', () => {
  note({ method: 'session/cancel' });
  onCancel?.();
});
for (const [method, handle] of Object.entries(handlers)) {
  agent.onRequest(method, (context) => {
    const env = method === 'initialize' ? process.env : undefined;
    note({ method, pid: process.pid, env, ...context.params });
    if (faults[method]) throw new acp.RequestError(...faults[method]);
    return handle(context);
  });
}
agent.connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

// An ACP agent that does as its script says. See agents.ts. It speaks JSON-RPC by hand, since loading
// the SDK would take most of each test's time.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, ...command] = process.argv.slice(2);
const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const note = (entry) => appendFileSync(join(folder, 'heard'), `${JSON.stringify(entry)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const { capabilities = { loadSession: true }, faults = {}, config } = read('options');
const asked = new Map();
let onCancel;
let terminalId;

function nextScript() {
  const [script = [], ...rest] = read('scripts');
  writeFileSync(join(folder, 'scripts'), JSON.stringify(rest));
  return script;
}

function fault([code, message]) {
  return Object.assign(new Error(message), { code });
}

async function ask(method, params) {
  const id = randomUUID();
  send({ id, method, params: { terminalId, ...params } });
  const { result, error } = await new Promise((answer) => asked.set(id, answer));
  terminalId = result?.terminalId ?? terminalId;
  note({ answer: method, ...result, error: error?.message, code: error?.code });
}

/** Resolves to the response, if the step ends the prompt. */
async function act(step, sessionId) {
  const again = (each) => act(each, sessionId);
  const { update, times = 1 } = step;
  if (update) send({ method: 'session/update', params: { sessionId, update } });
  if (step.ask) await ask(step.ask, { sessionId, ...step.params });
  if (step.parallel) await Promise.all(step.parallel.map(again));
  if (step.later) setTimeout(again, 5, step.later);
  if (step.sleep) await sleep(step.sleep);
  if (step.write) writeFileSync(...step.write);
  if (step.raw) process.stdout.write(step.raw.repeat(times));
  if (step.child) note({ child: spawn('sleep', ['60'], { stdio: 'ignore' }).pid });
  if (step.stderr) process.stderr.write(step.stderr);
  if (step.exit) process.exit(step.exit);
  if (step.error) throw fault(step.error);
  if (step.hang === 'deaf') await new Promise(() => setInterval(() => {}, 1000));
  if (step.hang) return new Promise((end) => (onCancel = () => end({ stopReason: 'cancelled' })));
  return step.respond;
}

const handlers = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: capabilities }),
  'session/new': () => ({ sessionId: randomUUID() }),
  async 'session/load'({ sessionId }) {
    const content = { type: 'text', text: 'replayed' };
    const update = { sessionUpdate: 'agent_message_chunk', content };
    await act({ update, later: { update } }, sessionId);
    return {};
  },
  async 'session/prompt'({ sessionId }) {
    for (const step of nextScript()) {
      const response = await act(step, sessionId);
      if (response) return response;
    }
    return { stopReason: 'end_turn' };
  },
};

async function receive(message) {
  const { id, method, params } = message;
  if (!method) return asked.get(id)?.(message);
  const env = method === 'initialize' ? process.env : undefined;
  note({ method, pid: process.pid, env, ...params });
  if (method === 'session/cancel') return onCancel?.();
  try {
    if (faults[method]) throw fault(faults[method]);
    return send({ id, result: await handlers[method](params) });
  } catch (error) {
    return send({ id, error: { code: error.code, message: error.message } });
  }
}

// As `opencode debug config`.
if (command[0] === 'debug') process.stdout.write(JSON.stringify(config) ?? '');
else createInterface(process.stdin).on('line', (line) => receive(JSON.parse(line)));

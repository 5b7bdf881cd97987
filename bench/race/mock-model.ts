// A model that answers at once, in one piece. The tests' scripted model would spend time checking
// each request, and knows only Belay's.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** For what an agent asks on the side, such as a title or notes to keep. */
const SIDE_REPLY = { text: 'Scripted task' };

/**
 * Gives the next of `steps` to each request that offers `readTool`, and keeps those in `rounds`.
 * Used as an HTTPS proxy, it refuses, and notes the host in `outsideHosts`.
 */
export async function startMockModel(steps, readTool) {
  const requests = [];
  const rounds = [];
  const outsideHosts = new Set();

  async function answer(bytes, arrivedAt, response) {
    const request = { arrivedAt, size: bytes.length, body: JSON.parse(bytes.toString()) };
    const isRound = request.body.tools?.some((tool) => tool.function?.name === readTool);
    const step = isRound ? steps[rounds.length] : undefined;
    requests.push(request);
    if (step) rounds.push(request);
    if (step?.delayMs) await sleep(step.delayMs);
    request.answeredAt = performance.now();
    send(response, request, step ?? SIDE_REPLY, requests.length);
  }

  const server = createServer({ noDelay: true }, (request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => {
      const arrivedAt = performance.now();
      if (!request.url.endsWith('/chat/completions')) response.writeHead(404).end();
      else answer(Buffer.concat(chunks), arrivedAt, response);
    });
  });
  server.on('connect', ({ url }, socket) => {
    outsideHosts.add(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    rounds,
    outsideHosts,
    close: () => server.close().closeAllConnections(),
  };
}

function messageOf({ text, call }, number) {
  if (!call) return { role: 'assistant', content: text };
  const [name, args] = call;
  const toolCall = {
    index: 0,
    id: `call_${number}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  };
  return { role: 'assistant', content: null, tool_calls: [toolCall] };
}

function send(response, request, step, number) {
  const message = messageOf(step, number);
  const finish_reason = step.call ? 'tool_calls' : 'stop';
  const prompt_tokens = Math.floor(request.size / 4);
  const usage = { prompt_tokens, completion_tokens: 10, total_tokens: prompt_tokens + 10 };
  const head = { id: `chatcmpl-${number}`, created: 1, model: request.body.model };

  if (!request.body.stream) {
    const choices = [{ index: 0, message, finish_reason }];
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...head, object: 'chat.completion', choices, usage }));
    return;
  }
  const event = (fields) =>
    `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...fields })}\n\n`;
  response.setHeader('content-type', 'text/event-stream');
  response.end(
    event({ choices: [{ index: 0, delta: message, finish_reason: null }] }) +
      event({ choices: [{ index: 0, delta: {}, finish_reason }] }) +
      event({ choices: [], usage }) +
      'data: [DONE]\n\n',
  );
}

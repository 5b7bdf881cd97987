// The least that an agent on Node can do. Its figures are what Node and the race themselves cost.
const { request } = require('node:http');

const [url, prompt] = process.argv.slice(2);
// Each loads its module on use, which is after the first request.
const TOOLS = {
  read: ({ path }) => require('node:fs').readFileSync(path, 'utf8'),
  bash: ({ command }) =>
    require('node:child_process').execFileSync('bash', ['-c', command], { encoding: 'utf8' }),
};
const tools = Object.keys(TOOLS).map((name) => ({ type: 'function', function: { name } }));
const messages = [{ role: 'user', content: prompt }];

function ask() {
  const body = JSON.stringify({ stream: true, tools, messages });
  request(`${url}/chat/completions`, { method: 'POST' }, act).end(body);
}

async function act(response) {
  let stream = '';
  for await (const chunk of response) stream += chunk;
  // The mock model's first event has its whole message.
  const firstEvent = stream.slice('data: '.length, stream.indexOf('\n'));
  const message = JSON.parse(firstEvent).choices[0].delta;
  if (!message.tool_calls) return console.log(message.content);

  const [{ id, function: call }] = message.tool_calls;
  const content = TOOLS[call.name](JSON.parse(call.arguments));
  messages.push(message, { role: 'tool', tool_call_id: id, content });
  ask();
}

ask();

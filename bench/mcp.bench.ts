// Whole turns with a server of 200 tools: what the first request costs, a search and a call.
import { getEncoding } from 'js-tiktoken';
import { trackerTools } from '../test/rigs/tracker-tools.ts';
import { benchEngine } from './engine.ts';
import { report, scratchFolder, timed } from './measure.ts';

process.env.HOME = scratchFolder();
const tools = trackerTools();
const last = tools.at(-1).name;
const tracker = {
  command: process.execPath,
  args: [`${import.meta.dirname}/../test/mcp/client/peers/old.mjs`],
  env: { TOOLS: JSON.stringify(tools) },
};
const { conversations, model, turn, close } = await benchEngine({
  safety: 'permissive',
  mcpServers: { tracker },
});

/** A turn in a new conversation, with one call if given. Resolves to that call's result. */
async function ask(call) {
  const replies = [...(call ? [{ calls: [call] }] : []), { text: 'Done.' }];
  const events = await turn(conversations.newId(), replies);
  return events.find(({ type }) => type === 'result')?.message;
}

async function find() {
  const found = await ask(['find_tools', { query: 'add comments to webhooks' }]);
  if (!found.startsWith(`{"name":"${last}"`)) throw new Error(`It found ${found}`);
}

async function call() {
  const result = await ask(['call_tool', { name: last, arguments: { id: '7' } }]);
  if (result !== `old ${last} {"id":"7"}`) throw new Error(result);
}

report('a first turn, which starts the server and lists 200 tools', await timed(ask, 1));
const request = JSON.stringify(model.requests[0]);
if (!request.includes('tracker: 200 tools')) throw new Error('The request lacks the server.');
report('  its request, all of it', getEncoding('o200k_base').encode(request).length, 'tokens');
report('a turn with no call', await timed(ask));
report('the first turn that finds the last tool', await timed(find, 1));
report('  a later one', await timed(find));
report('a turn that calls it', await timed(call));

await close();

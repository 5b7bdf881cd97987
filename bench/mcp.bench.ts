// What a server of 200 tools adds to the first request.
import { getEncoding } from 'js-tiktoken';
import { trackerTools } from '../test/rigs/tracker-tools.ts';
import { benchEngine } from './engine.ts';
import { report, scratchFolder } from './measure.ts';

process.env.HOME = scratchFolder();
const tracker = {
  command: process.execPath,
  args: [`${import.meta.dirname}/../test/mcp/client/peers/old.mjs`],
  env: { TOOLS: JSON.stringify(trackerTools()) },
};
const { conversations, model, turn, close } = await benchEngine({
  mcpServers: { tracker },
});

await turn(conversations.newId(), [{ text: 'Done.' }]);
const request = JSON.stringify(model.requests[0]);
if (!request.includes('tracker: 200 tools')) throw new Error('The request lacks the server.');
report('the first request', getEncoding('o200k_base').encode(request).length, 'tokens');

await close();

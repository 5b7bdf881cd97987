// An MCP server on stdio with 200 tools of five parameters each. It uses no SDK, whose start would
// count against the agents that wait for it. It makes the file named as its argument when listed.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [listedMark] = process.argv.slice(2);
const VERBS = 'list get create update delete search archive export assign comment'.split(' ');
const NOUNS = `issue project milestone label release pipeline artifact deployment incident alert
  dashboard document customer invoice contract ticket team webhook schedule report`.split(/\s+/);

function toolFor(verb, noun) {
  const properties = {
    workspace: { type: 'string', description: `Slug of the workspace that owns the ${noun}.` },
    query: { type: 'string', description: `Id of one ${noun}, or a filter such as "owner:me".` },
    state: {
      type: 'string',
      enum: ['open', 'closed', 'all'],
      description: 'Only touch records in this state.',
    },
    fields: {
      type: 'array',
      items: { type: 'string' },
      description: 'Names of the fields to include in the result.',
    },
    limit: {
      type: 'integer',
      minimum: 1,
      maximum: 100,
      description: 'Largest number of records to return.',
    },
  };
  return {
    name: `${verb}_${noun}_record`,
    description:
      `Run the ${verb} operation on ${noun} records in a workspace. ` +
      'Returns the matching records as JSON, with their ids, owners and timestamps.',
    inputSchema: { type: 'object', properties, required: ['workspace', 'query'] },
  };
}

function answerTo(method, params) {
  switch (method) {
    case 'initialize': {
      const { protocolVersion } = params;
      const serverInfo = { name: 'tracker', version: '1.0.0' };
      return { result: { protocolVersion, capabilities: { tools: {} }, serverInfo } };
    }
    case 'ping':
      return { result: {} };
    case 'tools/list':
      writeFileSync(listedMark, '');
      return { result: { tools: NOUNS.flatMap((noun) => VERBS.map((v) => toolFor(v, noun))) } };
    default:
      return { error: { code: -32601, message: 'Method not found' } };
  }
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const isRequest = id !== undefined;
  if (isRequest) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answerTo(method, params) }));
}

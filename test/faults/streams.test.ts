// A real reply of each wire format is recorded, and played again up to each of its bytes.
// The services' contract has the stream that is split inside characters.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ask, READ } from '../rigs/services/contract.ts';
import { serve } from '../rigs/services/services.ts';
import { draw, WHOLE } from './seeds.ts';

const REPLY = { reasoning: '想想', text: '好🌍', calls: [[READ.name, { path: '文件' }]] };

const gistOf = ({ text, reasoning, calls, truncated }) => ({ text, reasoning, calls, truncated });

/** A model whose first reply comes from the strict service. `play` answers its later requests. */
async function recorded(provider) {
  const service = await serve(provider);
  const { port, pathname } = new URL(service.url);
  const tape = {};
  const relay = createServer({ noDelay: true }, async (request, response) => {
    const { method, url: path, headers } = request;
    if (method === 'GET') return response.writeHead(404).end();
    const body = await buffer(request);
    if (tape.play) return tape.play(response.writeHead(200, { 'content-type': tape.type }));
    const passed = send({ host: '127.0.0.1', port, method, path, headers }).end(body);
    const [answer] = await once(passed, 'response');
    tape.type = answer.headers['content-type'];
    tape.bytes = await buffer(answer);
    response.writeHead(answer.statusCode, { 'content-type': tape.type }).end(tape.bytes);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => relay.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${relay.address().port}${pathname.replace(/\/$/, '')}`;
  const model = await service.open({ baseUrl });
  service.script(REPLY);
  const whole = gistOf(await ask(model));
  expect(whole).toMatchObject({ text: REPLY.text, calls: [{ name: READ.name }] });

  function outcomeOf(play) {
    tape.play = play;
    const failed = ({ problem, retry }) => ({ code: problem?.code, retries: Boolean(retry) });
    return ask(model).then(gistOf, failed);
  }
  return { bytes: tape.bytes, whole, outcomeOf };
}

const CUTS = {
  ends: (bytes) => (response) => response.end(bytes),
  breaks: (bytes) => (response) => response.write(bytes, () => response.destroy()),
};

describe.each(['compatible', 'openai', 'anthropic', 'bedrock'])('%s', (provider) => {
  test.for(Object.keys(CUTS))(
    'a stream that %s at any byte gives the whole reply, or is asked for again',
    { timeout: 600_000 },
    async (how) => {
      const { bytes, whole, outcomeOf } = await recorded(provider);
      const places = WHOLE ? bytes.keys() : [0, 1, ...(await draw(fc.nat(bytes.length), 20))];
      for (const at of places) {
        const outcome = await outcomeOf(CUTS[how](bytes.subarray(0, at)));
        const expected = 'text' in outcome ? whole : { code: 'cut-stream', retries: true };
        expect(outcome, `at byte ${at} of ${bytes.length}`).toEqual(expected);
      }
    },
  );

  test.runIf(WHOLE || provider === 'compatible')('a line without end is given up', async () => {
    const { outcomeOf } = await recorded(provider);
    const megabyte = Buffer.alloc(2 ** 20, 'x');
    let sent = 0;
    function* flood() {
      for (; sent < 100; sent++) yield megabyte;
    }
    const outcome = await outcomeOf((response) => Readable.from(flood()).pipe(response));
    expect(outcome.code).toBe('cut-stream');
    expect(sent).toBeLessThan(100);
  });
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { requestBody } from '../../../src/engine/models/request-body.ts';

test('each request of a growing history is the JSON of its body', () => {
  const message = fc.record({ content: fc.string({ unit: 'binary' }) });
  fc.assert(
    fc.property(fc.array(message), (history) => {
      for (let length = 0; length <= history.length; length++) {
        const body = { model: '模型', messages: history.slice(0, length), stream: true };
        expect(JSON.parse(requestBody(body, 'messages').toString())).toEqual(body);
      }
    }),
  );
});

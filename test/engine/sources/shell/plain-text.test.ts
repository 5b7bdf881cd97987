import { once } from 'node:events';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { forwardText } from '../../../../src/engine/sources/shell/plain-text.ts';

test('no border between chunks breaks a character, an escape or a CRLF', async () => {
  const bytes = Buffer.from(
    '\x1b]0;a title\x07\x1b[1;31m错误🙂\x1b(B\x1b[0m\r\n\x1b]8;;http://a/b\x1b\\link\x1b]8;;\x1b\\\x1b[?25l 1%\r2%\r',
  );
  for (let border = 1; border < bytes.length; border++) {
    const chunks = [bytes.subarray(0, border), bytes.subarray(border)];
    const stream = Readable.from(chunks, { objectMode: false });
    let text = '';
    const flush = forwardText(stream, (part) => (text += part));
    await once(stream, 'end');
    flush();
    expect(text).toBe('错误🙂\nlink 1%\n2%\n');
  }
});

import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { getEncoding } from 'js-tiktoken';
import { describe, expect, test } from 'vitest';
import { workspace } from '../workspace.ts';
import { FORMATS, generateLog } from './logs.ts';

function stored(text) {
  const { context, call, prepare } = workspace();
  const { outputs } = context.attachments;
  const { handle, file } = outputs.create();
  file.write(text);
  file.close();
  const analyze = async (args, options) =>
    (await call('analyze_output', { handle, ...args }, options)).message;
  return { analyze, handle, prepare, path: outputs.pathOf(handle) };
}

const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join('');

test('it is safe, and a removed handle says what to do', async () => {
  const { analyze, handle, prepare, path } = stored('a');
  const { rating } = await prepare('analyze_output', { handle });
  expect(rating).toEqual({ level: 'safe', reason: { code: 'reads-output' } });
  rmSync(path);
  await expect(analyze()).rejects.toThrow(/no stored output "out-.*removed to make room/);
});

test.each([{}, { pattern: 'line' }, { offset: 2 }])('Stop ends %j', async (args) => {
  const stop = new AbortController();
  const running = stored(numbered(500_000)).analyze(args, { signal: stop.signal });
  setImmediate(() => stop.abort());
  await expect(running).rejects.toThrow(/abort/i);
});

describe('the summary', () => {
  const tokenizer = getEncoding('cl100k_base');
  const cases = Object.entries(FORMATS).flatMap(([name, format]) =>
    format.rare.map((rare) => [name, rare.split('\n').at(-1), rare, format]),
  );

  test.each(cases)('of %s shows "%s" in under 2,000 tokens', async (_, __, rare, format) => {
    const summary = await stored(generateLog(format, rare, 2_000_000)).analyze();
    expect(summary).toMatch(/ledger|账本/);
    expect(tokenizer.encode(summary).length).toBeLessThan(2000);
  });

  test.each(['\n', '\r\n'])('gives size, times, counts and lines, with %j', async (ending) => {
    const lines = Array.from({ length: 60 }, (_, at) => `2026-01-05 10:00:${at} served ${at}`);
    const text = lines.slice(10).with(6, '磁盘写入失败').with(7, '').join(ending);
    const summary = await stored(text).analyze();
    expect(summary).toContain(`${Buffer.byteLength(text)} bytes in 50 lines`);
    expect(summary).toContain('from 2026-01-05 10:00:10 to 2026-01-05 10:00:59');
    expect(summary).toContain('Rare errors:\n7: 磁盘写入失败\n');
    expect(summary).toContain('Other repeated lines:\n1 (48x, 50): served 10\n');
  });

  test.each([
    '12 passed, 0 failed',
    'errors=0',
    '✓ a failure exits with 1',
    '{"error":null}',
    'Unpacking libgpg-error0',
    'added node_modules/http-errors/index.js',
  ])('takes "%s" for no error', async (line) => {
    expect(await stored(line).analyze()).toContain(`Other rare lines:\n1: ${line}`);
  });

  test.each([
    [
      'Java',
      'java.lang.IllegalStateException: no cart\n\tat java.base/java.util.Optional.get(Optional.java:1)\n\tat shop.Cart.pay(Cart.java:8)\nCaused by: java.io.EOFException\n\tat shop.Db.read(Db.java:3)\n\t... 2 more',
      'java.lang.IllegalStateException: no cart\n    at shop.Cart.pay(Cart.java:8)\n    Caused by: java.io.EOFException',
    ],
    [
      'Node',
      'TypeError: no cart\n    at get (/app/node_modules/orm/a.js:1:2)\n    at Array.map (<anonymous>)\n    at /app/cart.js:8:3',
      'TypeError: no cart\n    at /app/cart.js:8:3',
    ],
    [
      'Python',
      'Traceback (most recent call last):\n  File "main.py", line 2, in run\n    pay()\n  File "cart.py", line 8, in pay\n    get()\n    ^^^^^\n  File "/v/site-packages/orm.py", line 1, in get\nKeyError: 7',
      'KeyError: 7\n    File "cart.py", line 8, in pay',
    ],
    [
      'Python behind a prefix',
      'web | Traceback (most recent call last):\nweb |   File "cart.py", line 8, in pay\nweb |     get()\nweb | KeyError: 7',
      'web | KeyError: 7\n    File "cart.py", line 8, in pay',
    ],
    [
      'Go',
      'panic: no cart\n\ngoroutine 1 [running]:\npanic({0x1, 0x2})\n\t/go/src/runtime/panic.go:7 +0x1\nmain.(*Cart).pay(0x0)\n\t/app/cart.go:8 +0x1d',
      'panic: no cart\n    /app/cart.go:8 +0x1d',
    ],
    [
      'Rust',
      "thread 'main' panicked at src/cart.rs:8:5:\nno cart\nstack backtrace:\n   0: rust_begin_unwind\n             at /rustc/1/std/panicking.rs:6:5\n   1: cart::pay",
      "no cart\n    thread 'main' panicked at src/cart.rs:8:5:",
    ],
  ])('folds the traces of %s to message, own frame and cause', async (_, trace, folded) => {
    const summary = await stored(`start\n${trace}\nagain\n${trace}`).analyze();
    const second = trace.split('\n').length + 3;
    expect(summary).toContain(
      `Rare errors:\n2 (2x, ${second}): ${folded}\n\nOther rare lines:\n1: start\n${second - 1}: again\n[`,
    );
  });
});

describe('a search', () => {
  test('gives each line once, ignores case unless the pattern has capitals, and reads past a NUL', async () => {
    const { analyze } = stored(`a\0b\r\nError ${'.'.repeat(100)} error\r\n-v 错误\r\n`);
    expect(await analyze({ pattern: 'error' })).toMatch(/^2: Error \.+ error$/);
    expect(await analyze({ pattern: 'ERROR' })).toBe('No matches.');
    expect(await analyze({ pattern: '-v 错误$' })).toBe('3: -v 错误');
    await expect(analyze({ pattern: '[a' })).rejects.toThrow(/unclosed character class/);
  });

  test('shows the first and the last of many matches, and goes on from an offset', async () => {
    const { analyze } = stored(numbered(100));
    const found = await analyze({ pattern: 'line' });
    expect(found).toContain('40: line 40\n[50 more matches, from offset 41 on.]\n91: line 91\n');
    expect(await analyze({ pattern: 'line', offset: 41, limit: 1 })).toBe(
      '41: line 41\n[59 more matches, from offset 42 on.]',
    );
  });

  test('finds each match in one long line, at a column to read from', async () => {
    const filler = '数据'.repeat(100_000);
    const { analyze } = stored(`top\n${filler}key=1${filler}key=2${filler}`);
    const found = await analyze({ pattern: 'key=\\d' });
    expect(found).toMatch(
      /^2, column 600001: …[数据]+key=1[数据]+…\n2, column 1200006: .*key=2.*$/,
    );
    expect(await analyze({ offset: 2, column: 1_200_006 })).toMatch(/^key=2数据/);
  });

  test('survives a pattern that would backtrack for ever', async () => {
    const { analyze } = stored(`${'a'.repeat(100_000)}!`);
    expect(await analyze({ pattern: '^(a+)+$' })).toBe('No matches.');
  });
});

describe('paging', () => {
  test('names its lines, and refuses a place past the end', async () => {
    const { analyze } = stored(numbered(9));
    expect(await analyze({ offset: 3, limit: 2 })).toBe(
      'line 3\nline 4\n[Lines 3-4 of 9. Go on with offset 5.]',
    );
    expect(await analyze({ offset: 9 })).toBe('line 9\n[Lines 9-9 of 9.]');
    await expect(analyze({ offset: 10 })).rejects.toThrow('the last line is 9');
    await expect(analyze({ offset: 2, column: 99 })).rejects.toThrow('past the end of line 2');
  });

  test('loses and repeats nothing, however long the lines', async () => {
    const run = fc
      .tuple(
        fc.constantFrom('a', '中', '😀', '\n', 'line\r\n'),
        fc.integer({ min: 1, max: 12_000 }),
      )
      .map(([text, times]) => text.repeat(times));
    const property = fc.property(fc.array(run, { maxLength: 8 }), async (runs) => {
      const whole = `${runs.join('')}end`;
      const { analyze } = stored(whole);
      let read = '';
      for (let place = { offset: 1 }; place;) {
        const [, text, note] = /^(.*)\n\[(.*)\]$/s.exec(await analyze(place));
        const [offset, column] = note.match(/(?<=offset |column )\d+/g)?.map(Number) ?? [];
        read += offset && !column ? `${text}\n` : text;
        place = offset && { offset, column };
      }
      expect(read === whole).toBe(true);
    });
    await fc.assert(property, { numRuns: 30 });
  });
});

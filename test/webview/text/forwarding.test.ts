import { expect, test } from 'vitest';
import { forwardingAdvice } from '../../../src/webview/text/forwarding.ts';

const advice = (url, remote = true, code = 'unreachable') =>
  forwardingAdvice({ code, args: { url } }, { name: 'box', remote });

test.each([
  ['http://localhost:11434/v1', 11434],
  ['http://[::1]:8000/v1', 8000],
  ['https://127.0.0.1/v1', 443],
])('in a remote window, %s needs its port forwarded', (url, port) => {
  expect(advice(url)).toContain(`RemoteForward ${port} localhost:${port}`);
});

test('no other fault is put down to the remote window', () => {
  expect(advice('http://localhost:11434/v1', false)).toBeUndefined();
  expect(advice('https://localhost.example.com/v1')).toBeUndefined();
  expect(advice('http://localhost:11434/v1', true, 'not-an-api')).toBeUndefined();
});

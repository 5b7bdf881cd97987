import { expect, test } from 'vitest';
import { Secrets } from '../../../../src/engine/safety/secrets/secrets.ts';
import {
  LISTS,
  LOOSE_PLACES,
  PASSWORD_PLACES,
  privateKey,
  random,
  TOKEN_PLACES,
  TOKENS,
} from './samples.ts';

const secrets = new Secrets('salt');
secrets.hold('open sesame now');

function open() {
  const sent = [];
  return { stream: secrets.stream((text) => sent.push(text)), sent, text: () => sent.join('') };
}

function streamed(text, size) {
  const output = open();
  for (let at = 0; at < text.length; at += size) output.stream.write(text.slice(at, at + size));
  output.stream.end();
  return output.text();
}

test.each([1, 2, 7, 64, 1000])('chunks of %i give what the whole text gives', (size) => {
  const texts = [
    ...[...PASSWORD_PLACES, ...LOOSE_PLACES].map((place) => place.replace('§', 'hunter22')),
    ...TOKEN_PLACES.map((place) => place.replace('§', random(40))),
    ...LISTS.map((list) => list.replaceAll('§', random(40))),
    ...Object.values(TOKENS).map((token) => `got ${token} 😀`),
    'say open sesame now, please',
    'password: "correct horse battery" end',
    privateKey(),
    privateKey('OPENSSH PRIVATE KEY', 399, 70).replaceAll('\n', '\r\n'),
    privateKey('CERTIFICATE'),
    JSON.stringify({ key: privateKey() }),
    privateKey().replaceAll('\n', ' '),
  ];
  for (const text of texts) expect(streamed(text, size)).toBe(secrets.mask(text));
});

test('finished lines and harmless words go out at once', () => {
  const { stream, text } = open();
  stream.write('password=hunter22\n50%\rBuilding ...');
  expect(text()).toBe(`password=${secrets.maskOf('hunter22')}\n50%\rBuilding ...`);
  stream.write(' 正在编译 gh');
  expect(text()).toMatch(/正在编译 $/);
});

test.each(['a', 'word ', 'key ', '😀'])('a 4 MB line of "%s" is not held back', (filler) => {
  const { stream, sent, text } = open();
  const chunk = filler.repeat(50_000 / filler.length);
  for (let count = 0; count < 80; count++) stream.write(chunk);
  expect(text().length).toBeGreaterThan(3_950_000);
  stream.end();
  expect(text() === chunk.repeat(80)).toBe(true);
  expect(sent.every((piece) => piece.isWellFormed())).toBe(true);
});

test('a secret is masked wherever an endless line is cut', () => {
  const text = `{"password":"hunter22","t":"${TOKENS.github}"},`.repeat(5000);
  for (const size of [4099, 65_536]) expect(streamed(text, size) === secrets.mask(text)).toBe(true);
});

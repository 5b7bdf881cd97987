// Masking secrets: when cold, on large output, on hostile input, and how often it errs on code.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { Secrets } from '../src/engine/safety/secrets/secrets.ts';
import { privateKey, random, TOKENS } from '../test/engine/safety/secrets/samples.ts';
import { median, report, scratchFolder, timed } from './measure.ts';

const MB = 1_000_000;
const secrets = new Secrets('salt');
secrets.hold(random(32));
/** Through bytes, so that the text is flat in memory, as real input is. */
const repeated = (unit, size) => Buffer.from(unit.repeat(Math.ceil(size / unit.length))).toString();

function textFiles(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/node_modules[\\/]\./.test(entry.parentPath))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)))
    .filter((bytes) => !bytes.subarray(0, 8000).includes(0))
    .map(String);
}

function coldStart() {
  const outfile = join(scratchFolder(), 'secrets.cjs');
  const entryPoints = ['src/engine/safety/secrets/secrets.ts'];
  buildSync({ entryPoints, outfile, bundle: true, minify: true, platform: 'node' });
  const script = `
    require('node:crypto');
    const source = fs.readFileSync('src/engine/store/store.ts', 'utf8').repeat(2).slice(0, 10_000);
    const time = (work, start = performance.now()) => (work(), performance.now() - start);
    time(() => require(${JSON.stringify(join(process.cwd(), 'package.json'))}));
    let secrets;
    const load = time(() => (secrets = new (require(${JSON.stringify(outfile)}).Secrets)('salt')));
    console.log(JSON.stringify([load, ...[1, 2, 3].map(() => time(() => secrets.mask(source)))]));`;
  const run = () => JSON.parse(execFileSync(process.execPath, ['-e', script]));
  const runs = Array.from({ length: 15 }, run);
  const labels = ['load', 'first call', 'second call', 'third call'];
  for (const [index, label] of labels.entries()) {
    report(`new process, 10 KB of source: ${label}`, median(runs.map((times) => times[index])));
  }
}

function logLines() {
  const line = (index) =>
    index % 1000 === 0
      ? `WARN retry with token=${TOKENS.github} for postgres://app:pw${index}@db/app\n`
      : `2026-01-05T10:00:${index % 60}Z INFO [worker-${index % 8}] request ${crypto.randomUUID()} ` +
        `GET https://example.com/api/items/${index}?page=2 auth=ok cache_key=items:${index} 200 12ms\n`;
  return Array.from({ length: 10_000 }, (_, index) => line(index)).join('');
}

function stream(text, times) {
  const output = secrets.stream(() => {});
  for (let time = 0; time < times; time++) {
    for (let at = 0; at < text.length; at += 65_536) output.write(text.slice(at, at + 65_536));
  }
  output.end();
}

async function logs() {
  const log = repeated(logLines(), MB).slice(0, MB);
  report('1 KB of log, streamed', await timed(() => stream(log.slice(0, 1000), 1), 101));
  for (const size of [1, 10]) {
    const text = repeated(log, size * MB);
    report(`${size} MB of log, whole`, await timed(() => secrets.mask(text), 3));
  }
  for (const size of [20, 200]) {
    report(`${size} MB of log, streamed`, await timed(() => stream(log, size), 1));
  }
}

const HOSTILE = [
  ['a', ' ', '\n', 'aB3/', 'key', 'sk-', 'eyJ', 'eyJa-', '://', '://a:', '://a:b@', '@tcp(', '$6$'],
  ['password', 'password ', 'password=', 'password="', 'password=a(', 'password:a.', 'token=$'],
  ['<password>', 'password: |\n ', 'mysql ', 'curl -u ', 'cookie: a=', 'bearer ', '密码：', '密码'],
  ['pw ', 'pw|', 'pw\n', 'echo a|', 'login -u ', 'ldap ', 'oracle ', 'htpasswd -b ', 'pw:["'],
  ['token:\n- ', 'token:[#', 'token:["', 'tokens:["a","b"]', '"a",', 'token%3D'],
  ['password=hunter22\n', '-----BEGIN PRIVATE KEY-----', '-----END PRIVATE KEY-----\n'],
  [`${random(64)}\n`, privateKey()],
].flat();

async function hostile() {
  const results = [];
  for (const unit of HOSTILE) {
    for (const start of ['', 'password: ', '-----BEGIN PRIVATE KEY-----\n']) {
      const [small, large] = [MB / 4, MB].map((size) => start + repeated(unit, size));
      const quarter = await timed(() => secrets.mask(small), 1);
      results.push({ unit, quarter, whole: await timed(() => secrets.mask(large), 1) });
    }
  }
  for (const { unit, quarter, whole } of results.sort((a, b) => b.whole - a.whole).slice(0, 3)) {
    const name = JSON.stringify(unit.slice(0, 28));
    report(`slowest of ${results.length}: 0.25 MB of ${name}`, quarter);
    report(`slowest of ${results.length}: 1 MB of ${name}`, whole);
  }
}

function ordinaryCode(folder) {
  const texts = textFiles(folder);
  const start = performance.now();
  const counts = texts.map((text) => secrets.find(text).length);
  const size = texts.reduce((sum, text) => sum + text.length, 0);
  report(`${folder}: time for each 10 KB`, ((performance.now() - start) / size) * 10_000);
  const label = `${folder}: masks in ${texts.length} files of ${Math.round(size / MB)} MB`;
  report(
    label,
    counts.reduce((sum, count) => sum + count),
    '',
  );
  report(`${folder}: files with a mask`, counts.filter(Boolean).length, '');
}

coldStart();
await logs();
await hostile();
ordinaryCode('src');
ordinaryCode('node_modules');

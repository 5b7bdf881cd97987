// Prism, an independent mock, checks a call of every operation. Run by `npm run test:prism`.
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apiOf } from './rig.ts';

const { prism, specs = [] } = JSON.parse(process.env.PRISM ?? '{}');
const OWN = [`${import.meta.dirname}/styles.yaml`, resolve('examples/team/api/openapi.yaml')];
const FORMATS = {
  'date-time': '2030-01-02T03:04:05Z',
  date: '2030-01-02',
  email: 'a@example.com',
  uuid: '3f2b8c1e-5d4a-4b6f-9e7d-1a2b3c4d5e6f',
  url: 'https://example.com/a',
  uri: 'https://example.com/a',
};

/** A value for everything that the model is offered, as the model would write it. */
function sampleOf(schema) {
  const {
    type,
    properties = {},
    anyOf,
    format,
    pattern,
    example,
    minimum = 1,
    minLength = 0,
  } = schema;
  if (schema.enum) return schema.enum[0];
  if (anyOf) {
    return sampleOf({
      ...schema,
      anyOf: undefined,
      ...anyOf[0],
      properties: { ...properties, ...anyOf[0].properties },
    });
  }
  switch ([type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        Object.entries(properties).map(([name, each]) => [name, sampleOf(each)]),
      );
    case 'array':
      return [sampleOf(schema.items), sampleOf(schema.items)];
    case 'integer':
    case 'number':
      return schema.exclusiveMinimum === undefined ? minimum : schema.exclusiveMinimum + 1;
    case 'boolean':
      return true;
    default:
      return FORMATS[format] ?? (pattern ? example : undefined) ?? 'a b'.padEnd(minLength, 'c');
  }
}

async function startPrism(spec) {
  const child = spawn(process.execPath, [prism, 'mock', '--multiprocess=false', '--port=0', spec]);
  onTestFinished(() => child.kill());
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  await expect.poll(() => log, { timeout: 60_000 }).toMatch(/listening on http\S+/);
  return { baseUrl: /listening on (http\S+)/.exec(log)[1], log: () => log };
}

test.runIf(prism).each([...OWN, ...specs])(
  'Prism finds each call of %s valid',
  async (spec) => {
    const { baseUrl, log } = await startPrism(spec);
    const key = { auth: { apiKey: 'key-1234' } };
    const logins = [
      key,
      { auth: { username: 'a', password: 'b' } },
      { auth: { bearer: 'token-1234' } },
    ];
    const apis = logins.map((login) => apiOf('', { spec, baseUrl, ...login }));
    const refused = [];
    const { tools } = await apis[1].source();
    expect(tools.length).toBeGreaterThan(0);

    /** Prism's verdict on a call, with the first kind of credential that it takes. */
    async function verdictOn(name, args) {
      let verdict;
      for (const api of apis) {
        if ((await api.source()).state !== 'ready') continue;
        const start = log().length;
        const { message } = await api.call(args, name);
        await expect
          .poll(() => log().slice(start), { interval: 5, timeout: 10_000 })
          .toMatch(/passed the validation|did not pass|terminated/);
        verdict = log().slice(start).includes('passed the validation')
          ? 'valid'
          : `${message} ${log().slice(start)}`;
        if (!message.startsWith('HTTP 401')) break;
      }
      return verdict;
    }

    for (const { name, inputSchema } of tools) {
      const verdict = await verdictOn(name, sampleOf(inputSchema));
      if (verdict !== 'valid') refused.push(`${name}: ${verdict}`);
    }
    expect(refused).toEqual([]);
    if (spec === OWN[0]) {
      expect(await verdictOn('put_json', { body: { x: 'a', label: 'b', ids: [] } })).toContain(
        'HTTP 422',
      );
    }
  },
  300_000,
);

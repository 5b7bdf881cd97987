import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { generatedFiles } from '../../../scripts/generated.ts';
import { readText } from '../../../src/engine/config/jsonc-file.ts';
import { loadConfig } from '../../../src/engine/config/load.ts';
import { tempFolder } from '../../rigs/folders.ts';

function load({ user = '', project = '', settings = {} }) {
  const warnings = [];
  const config = loadConfig({
    home: tempFolder({ 'config.json': user }),
    folders: [tempFolder({ '.belay/config.json': project })],
    settings: () => settings,
    log: { warn: (message) => warnings.push(message) },
  });
  return { ...config, warnings };
}

test('each source overrides the ones before, and no default hides a value', () => {
  vi.stubEnv('BELAY_MODEL', 'environment');
  onTestFinished(() => vi.unstubAllEnvs());
  const config = load({
    user: '{"model": "user", "maxRounds": 1, "maxOutputTokens": 1, "stallSeconds": 1}',
    project: '{"model": "project", "maxOutputTokens": 2, "stallSeconds": 2}',
    settings: { model: 'settings', stallSeconds: 3 },
  });
  expect(config).toMatchObject({
    maxRounds: 1,
    maxOutputTokens: 2,
    stallSeconds: 3,
    model: 'environment',
  });
});

test('a setting that was cleared counts as not set', () => {
  const config = load({ user: '{"model": "mine"}', settings: { model: '', stallSeconds: null } });
  expect(config.model).toBe('mine');
});

test('a file as people save it reads like a clean one', () => {
  const user =
    '\uFEFF{\r\n  // 模型\r\n  "provider": "DeepSeek ",\r\n  "model": " 通义 ", /* mine */\r\n}\r\n';
  expect(load({ user })).toMatchObject({ provider: 'deepseek', model: '通义', warnings: [] });
});

test('a provider from one source does not take the URL of another', () => {
  const config = load({
    user: '{"baseUrl": "https://old.test/v1"}',
    settings: { provider: 'qwen' },
  });
  expect(config).toMatchObject({ provider: 'qwen', baseUrl: undefined });
});

test('an unknown key is named, and does no harm', () => {
  expect(load({ user: '{\n"modle": "x"}' }).warnings).toEqual([
    expect.stringContaining('line 2: "modle"'),
  ]);
});

test.each([
  ['{\n"model": "a"\n"maxRounds": 2}', 'line 3: comma expected'],
  ['{\n\n"maxRounds": "many"}', /line 3: maxRounds: .*expected number/],
  ['{"baseUrl": "localhost:8000"}', 'starts with http://'],
  ['[]', 'expected object'],
  ['{"apiKey": "the key itself"}', 'name of a variable'],
  ['{"permissions": {"denny": ["x"]}}', 'denny'],
  [Buffer.from('{"model": "\xcd\xa8"}\xff', 'latin1'), 'not in UTF-8'],
  [' '.repeat(1_000_001), 'at most 1 MB'],
])('mistake %# names its file and cause', (user, cause) => {
  expect(() => load({ user })).toThrow(/config\.json has a mistake/);
  expect(() => load({ user })).toThrow(cause);
});

test('what is made from the schema is up to date (else: npm run generate)', async () => {
  for (const [path, text] of await generatedFiles()) expect(readFileSync(path, 'utf8')).toBe(text);
});

test.runIf(existsSync('/proc/self/pagemap'))('a file that claims to be empty has a limit', () => {
  expect(() => readText('/proc/self/pagemap', 1)).toThrow('at most 1 MB');
});

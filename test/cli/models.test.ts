import { expect, test } from 'vitest';
import { cliProject } from '../rigs/cli.ts';
import { writeFiles } from '../rigs/folders.ts';
import { MODEL } from '../rigs/scripted-model.ts';

test('a named model runs out of budget, and --resume goes on with it', async () => {
  const { model, home, run } = await cliProject({ a: 'A' });
  const price = { input: 1000, output: 1000, currency: 'CNY' };
  const config = { models: { dear: { model: MODEL, price } }, budget: { cost: 1 } };
  writeFiles(home, { 'config.json': JSON.stringify(config) });
  const usage = { prompt_tokens: 1490 };
  model.script({ calls: [['read_file', { path: 'a' }]], usage }, { text: 'A.', usage });

  const first = await run(['run', '--json', '--model', 'dear', '--reasoning', 'High', 'go']);
  const events = first.events();
  expect(first.code).toBe(3);
  expect(events.at(-1)).toMatchObject({ reason: 'budget', total: { cost: 1.5, currency: 'CNY' } });

  const second = await run(['run', '--resume', events[0].conversation, '--reasoning', 'default']);
  expect(second).toMatchObject({ code: 0, stdout: 'A.\n' });
  expect(second.stderr).toMatch(/Cost so far: ¥3\.00, for 2,980 tokens sent.*\n$/);
  expect(model.requests.map((request) => request.reasoning_effort)).toEqual(['high', undefined]);
});

test('with no model, it names the server that it has found', async () => {
  const { model, run } = await cliProject();
  const env = { BELAY_MODEL: '', BELAY_BASE_URL: '', BELAY_LOCAL_SERVERS: model.url };
  const { code, stderr } = await run(['run', 'hi'], { env });
  expect(code).toBe(2);
  expect(stderr).toContain(`answers here, with ${MODEL}`);
});

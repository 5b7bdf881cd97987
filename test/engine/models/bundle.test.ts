// The build empties parts of the SDKs and splits the rest, which no test of the source would notice.
import { expect, test } from 'vitest';
import { cliProject } from '../../rigs/cli.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { failure } from '../../rigs/scripted-model.ts';
import { serve } from '../../rigs/services/services.ts';

test.each(['openai', 'anthropic', 'bedrock'])('the built command line uses %s', async (name) => {
  const service = await serve(name);
  const { apiKey, ...settings } = service.spec;
  const { run } = await cliProject({ a: 'alpha' });
  const env = {
    BELAY_HOME: tempFolder({ 'config.json': JSON.stringify(settings) }),
    BELAY_BASE_URL: undefined,
    BELAY_MODEL: undefined,
    BELAY_API_KEY: apiKey,
  };
  service.script({ reasoning: 'Hm.', calls: [['read_file', { path: 'a' }]] }, { text: '好了' });
  expect(await run(['run', 'Read it'], { env })).toMatchObject({ code: 0, stdout: '好了\n' });
  expect(service.seen().signed).toBe(1);
});

test("without Node's classes, OpenAI's client still reads a refusal and its headers", async () => {
  const { run, model } = await cliProject();
  model.script(failure(429, 'Slow down', { 'retry-after-ms': '1' }), failure(402, '余额不足'));
  const { code, stdout } = await run(['run', '--json', 'Go']);
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(code).toBe(1);
  expect(events.find(({ type }) => type === 'retry')).toMatchObject({ waitMs: 1 });
  expect(events.at(-1).problem).toMatchObject({ code: 'no-balance', detail: '402 余额不足' });
});

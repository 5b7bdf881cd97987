// The build empties parts of the SDKs and splits the rest, which no test of the source would notice.
import { expect, test } from 'vitest';
import { cliProject } from '../../rigs/cli.ts';
import { tempFolder } from '../../rigs/folders.ts';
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

import { expect, test } from 'vitest';
import { cliProject } from '../rigs/cli.ts';
import { command, lastMessage, never } from '../rigs/engine.ts';

const WORK = [{ calls: [command('df -h')] }, { text: 'There is room.' }];

test('belay run prints its answer, then lets learning finish for the next run', async () => {
  const { model, start, run } = await cliProject();
  const printed = Promise.withResolvers();
  model.script(...WORK, { text: 'On /data.' });
  model.teach({ wait: printed.promise, text: 'FACT: The uploads are on /data.' });
  const cli = start(['run', 'Is the disk full?']);
  await cli.prints('There is room.');
  printed.resolve();
  expect((await cli.ended).code).toBe(0);
  await run(['run', 'Where are the uploads?']);
  expect(lastMessage(model).content).toContain('- The uploads are on /data.');
});

test('a signal ends the wait for learning', async () => {
  const { model, start } = await cliProject();
  model.script(...WORK);
  model.teach({ wait: never });
  const cli = start(['run', 'Is the disk full?']);
  await expect.poll(() => model.lessons, { timeout: 20_000 }).toHaveLength(1);
  cli.child.kill('SIGINT');
  expect((await cli.ended).code).toBe(0);
}, 25_000);

import * as fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createBelay } from '../../src/belay.ts';
import { FORMAT } from '../../src/engine/store/migrations.ts';
import { Store } from '../../src/engine/store/store.ts';
import { cliProject } from '../rigs/cli.ts';
import { startEngine } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { draw, WHOLE } from './seeds.ts';
import { contentsOf, STORES, WORKSPACE } from './stores/contents.ts';

const PAGE = 4096;
const formats = fs.readdirSync(STORES).filter((name) => /^\d+$/.test(name));
const bytesOf = (format) => fs.readFileSync(join(STORES, String(format), 'belay.db'));
const folders = () => [WORKSPACE];

test('there is a kept store of today’s format', () => {
  expect(formats, 'Run `node test/faults/stores/make.ts`').toContain(String(FORMAT));
});

test.each(formats)('a store of format %s opens whole, and goes on', async (format) => {
  const home = tempFolder({ 'belay.db': bytesOf(format) });
  const { belay, model, open } = await startEngine({ home, folders });
  const kept = JSON.parse(fs.readFileSync(join(STORES, format, 'contents.json'), 'utf8'));
  // A later Belay may know more of each thing, but no less.
  expect(await contentsOf(belay)).toMatchObject(kept);

  for (const { entry } of kept.conversations) {
    const chat = await open(entry.id);
    model.script({ text: 'Yes.' });
    const turns = chat.all('done').length;
    await chat.send('Still there?');
    await expect.poll(() => chat.all('done')[turns]).toMatchObject({ reason: 'finished' });
  }
  expect(model.requests).toHaveLength(kept.conversations.length);
});

async function readAll(home) {
  const belay = await createBelay({ home, folders });
  try {
    return await contentsOf(belay);
  } finally {
    await belay.close();
  }
}

test('a store that is cut short or has lost a page says so, and keeps its bytes', async () => {
  const sound = bytesOf(FORMAT);
  const whole = await readAll(tempFolder({ 'belay.db': sound }));
  const harms = {
    cut: (start) => sound.subarray(0, start),
    zeroed: (start) => Buffer.from(sound).fill(0, start, start + PAGE),
    overwritten: (start) => Buffer.from(sound).fill('other data', start, start + PAGE),
  };
  const page = fc.integer({ min: 1, max: sound.length / PAGE - 1 });
  const cases = await draw(
    fc.tuple(fc.constantFrom(...Object.keys(harms)), page),
    WHOLE ? 200 : 12,
  );
  let refused = 0;
  for (const [harm, number] of cases) {
    const damaged = harms[harm](number * PAGE);
    const home = tempFolder({ 'belay.db': damaged });
    const label = `page ${number} ${harm}`;
    const outcome = await readAll(home).catch((error) => error);
    if (!(outcome instanceof Error)) {
      // Nothing that was read lay on that page.
      expect(outcome, label).toEqual(whole);
      continue;
    }
    refused++;
    expect(outcome.message, label).toContain('belay.db cannot be used');
    const after = fs.readFileSync(join(home, 'belay.db'));
    const harmed = (bytes) => bytes.subarray(number * PAGE, (number + 1) * PAGE);
    expect(after.length, label).toBeGreaterThanOrEqual(damaged.length);
    expect(harmed(after).equals(harmed(damaged)), label).toBe(true);
  }
  expect(refused).toBeGreaterThan(0);
});

// It waits five seconds for the lock.
test.runIf(WHOLE)(
  'a store that another program has locked says so, and works once it is free',
  async () => {
    const { model, home, run } = await cliProject();
    const store = await Store.open(home);
    onTestFinished(() => store.close());
    await store.create('earlier', WORKSPACE, 'Earlier');
    const other = new DatabaseSync(join(home, 'belay.db'));
    onTestFinished(() => other.isOpen && other.close());
    other.exec('begin immediate');

    const { code, stderr } = await run(['run', 'Hello']);
    expect([code, model.requests.length]).toEqual([1, 0]);
    expect(stderr).toMatch(/Another program keeps .*belay\.db locked\. Close it/);
    expect(stderr).not.toMatch(/^\s+at /m);

    other.close();
    model.script({ text: 'Hi.' });
    expect((await run(['run', 'Hello'])).code).toBe(0);
    expect(await store.get('earlier')).toMatchObject({ title: 'Earlier' });
  },
);

// examples/web in Chromium. Commands go to a recorder.
import { resolve } from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { chromium } from '../../scripts/programs.mjs';
import { command, never, toolMessages } from '../rigs/engine.ts';
import { startTeam } from './rig.ts';

const MARKUP = '<img src=x> <b>粗</b>';

test('the example page chats, approves, fills a form, resumes and cancels', async () => {
  const { url, as, model, commands } = await startTeam({
    server: { pages: resolve('examples/web/pages') },
  });
  const browser = await playwright.launch({ executablePath: chromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1000, height: 720 } });
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const see = (text) => page.getByRole('log').getByText(text).first().waitFor();
  const shoot = (name) => page.screenshot({ path: `test-results/web-${name}.png` });

  const properties = {
    count: { type: 'integer', title: MARKUP, minimum: 1 },
    zone: { enum: ['east', 'west'] },
  };
  const form = { type: 'object', properties, required: ['count'] };
  const { promise: hold, resolve: release } = Promise.withResolvers();
  model.script(
    { text: 'Void words', cut: true },
    { reasoning: 'It needs a restart.', text: MARKUP, calls: [command(`reboot # ${MARKUP}`)] },
    { calls: [['ask_user', { question: 'How many workers?', form }]] },
    { text: 'Before the reload.', hold, calls: [command('ls')] },
    { text: 'After the reload.', hold: never },
    { text: 'All done.' },
  );
  await page.goto(new URL('/', url).href);
  await page.getByLabel('Token').fill((await as('ann', 'admin')).token);
  await click('Sign in');
  await page.getByLabel('Message', { exact: true }).fill(`Restart it ${MARKUP}`);
  await page.keyboard.press('Enter');

  await click('Approve');
  await shoot('approval');
  expect(commands).toEqual([]);
  await click('Yes, this cannot be undone');
  await page.getByLabel(MARKUP).fill('0');
  await click('Submit');
  await page.getByText('The values do not fit the form.').waitFor();
  await page.getByLabel(MARKUP).fill('3');
  await page.getByLabel('zone').selectOption('west');
  await shoot('form');
  expect(await page.locator('img, b:text("粗")').count()).toBe(0);
  await click('Submit');

  await see('Before the reload.');
  expect(toolMessages(model).at(-1)).toContain('{"count":3,"zone":"west"}');
  await page.reload();
  await see('Before the reload.');
  release();
  await see('After the reload.');
  await click('Cancel');
  await click('Continue');
  await see('All done.');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 400, height: 720 });
  await shoot('narrow');
  expect(await page.locator('.text').allTextContents()).toEqual([
    MARKUP,
    'Before the reload.',
    'After the reload.',
    'All done.',
  ]);
  expect(commands).toEqual([`reboot # ${MARKUP}`, 'ls']);
});

// Three sub-agents side by side: one is done, one asks, and one is stopped.
import { expect, test } from 'vitest';
import { delegate, scriptEach } from '../rigs/sub-agents.ts';
import { shareVsCode } from '../rigs/vscode-suite.ts';

const PORTS = 'Find out which ports the services listen on, and where each of them is configured';
const OWNERS = '查一下每个服务的负责人';
const LOGS = 'Look for errors in the logs';
const NAMES = ['api', 'web', 'jobs', 'mail'];

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    settings: { 'belay.permissions.ask': ['read_file owners.txt'] },
    files: {
      ...Object.fromEntries(NAMES.map((name) => [`${name}.conf`, 'port = 8080\n'])),
      'owners.txt': 'platform\n',
    },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

const read = (path) => ['read_file', { path }];
const card = (task) =>
  vscode.panel.getByRole('group', { name: 'Sub-agent' }).filter({ hasText: task });
const header = (task) => card(task).getByRole('button').first();

async function look(name) {
  expect(await vscode.violations()).toEqual([]);
  await vscode.screenshot(name);
}

test('each has a card with its steps, its question and its findings, and Stop ends them', async () => {
  const never = new Promise(() => {});
  scriptEach(model, {
    parent: [{ calls: [PORTS, OWNERS, LOGS].map(delegate) }],
    [PORTS]: [
      { calls: NAMES.map((name) => read(`${name}.conf`)) },
      { text: 'All four use **8080**:\n\n- `api.conf:1`\n- `web.conf:1`' },
    ],
    [OWNERS]: [{ calls: [read('owners.txt')] }, { hold: never }],
    [LOGS]: [{ calls: [['search_files', { pattern: 'ERROR' }], read('app.log')] }, { hold: never }],
  });
  await vscode.send('Survey the services');
  await card(OWNERS).getByRole('group', { name: 'Approval' }).waitFor();
  await expect.poll(() => header(PORTS).getAttribute('aria-expanded')).toBe('false');
  await card(LOGS).getByRole('img', { name: 'Failed' }).waitFor();
  await vscode.setSidebarWidth(250);
  await look('delegate-running');

  await card(OWNERS).getByRole('button', { name: 'Allow', exact: true }).click();
  await card(OWNERS).getByRole('img', { name: 'Done' }).waitFor();
  await vscode.panel.getByRole('button', { name: 'Stop (Escape)' }).click();
  await card(OWNERS).getByText('Stopped').waitFor();
  await card(LOGS).getByText('Stopped').waitFor();

  await header(PORTS).press('Enter');
  expect(await card(PORTS).locator('strong').innerText()).toBe('8080');
  await card(PORTS).getByRole('button', { name: 'Show all 4 steps' }).press('Enter');
  await card(PORTS)
    .getByRole('button', { name: /api\.conf/ })
    .press('Enter');
  await card(PORTS).getByText('port = 8080').waitFor();
  await look('delegate-stopped');
});

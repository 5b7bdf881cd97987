// A window with all that the states need: files, a skill, rules, an API and SSH hosts on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { writeFiles } from '../../test/rigs/folders.ts';
import { MODEL, startScriptedModel } from '../../test/rigs/scripted-model.ts';
import { launchHosts } from '../../test/rigs/sshd.ts';
import { startVsCode } from '../../test/rigs/vscode.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const FILES = {
  'AGENTS.md': 'Be brief.\n',
  '.belay/skills/release/SKILL.md':
    '---\nname: release\ndescription: The steps of a release.\nmatch: { keywords: [release] }\n---\nTag it.\n',
  '.belay/rules/billing.md':
    "---\ninclusion: fileMatch\nfileMatchPattern: ['billing/**']\n---\nCount in cents.\n",
  'billing/tax.js': 'export const rate = 0.2;\n',
  'src/cart.js': 'export function total(items) {\n  return sum(items, (item) => item.price);\n}\n',
  'src/merged.txt': LINES,
  'src/clash.txt': LINES,
  'docs/说明 文档.md': '# Setup\n',
  'theme.json': '{ "colors": { "accent": "red" } }\n',
  'ticks.js': "console.log('Compiling…\\n12 of 40 modules');\nsetTimeout(() => {}, 600_000);\n",
  'old.txt': 'old\n',
  'junk.txt': 'junk\n',
  'draft.txt': 'draft\n',
};

const ORDERS = [
  { id: 1041, customer: '青山书店', state: 'open', total: 1350 },
  { id: 1042, customer: 'Harbour Supplies', state: 'open', total: 98 },
];
const STATE = { name: 'state', in: 'query', schema: { type: 'string' } };
const operation = (operationId) => ({ operationId, parameters: [STATE], responses: {} });
const SPEC = {
  openapi: '3.0.0',
  info: { title: 'Shop', version: '1' },
  paths: { '/orders': { get: operation('listOrders'), delete: operation('cancelOrders') } },
};

async function startShop() {
  const server = createServer((_, response) => {
    response.setHeader('content-type', 'application/json').end(JSON.stringify(ORDERS));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

async function startHosts(home) {
  const web = await launchHosts(['web-1', 'web-2', 'web-3'], { home });
  for (const host of web.slice(1)) writeFiles(host.folder, { 'health.txt': 'workers: 4\nok\n' });
  // It records commands and runs none, so a critical one can be proposed for it.
  return [...web, ...(await launchHosts(['db-1'], { home, recorder: true }))];
}

export async function openStage(language) {
  const model = await startScriptedModel();
  const shop = await startShop();
  const vscode = await startVsCode({
    files: FILES,
    settings: { 'belay.permissions.deny': ['deploy'], 'belay.json.allow': ['theme.json'] },
    language: language === 'en' ? undefined : language,
    viewport: { width: 1200, height: 900 },
  });
  const hosts = await startHosts(vscode.home);
  await vscode.openPanel();
  vscode.page.setDefaultTimeout(15_000);

  const box = vscode.sidebar.locator('.composer textarea');
  const button = (name, ...args) =>
    vscode.sidebar.getByRole('button', { name: vscode.t(name, ...args), exact: true }).last();

  function setUpModel() {
    const api = { name: 'shop', prefix: 'shop_', spec: join(vscode.belayHome, 'shop.json') };
    const config = {
      provider: 'compatible',
      baseUrl: model.url,
      model: MODEL,
      tools: { cache: { shop_listOrders: 600 } },
      openapi: [{ ...api, baseUrl: `http://127.0.0.1:${shop.address().port}` }],
    };
    writeFiles(vscode.belayHome, {
      'shop.json': JSON.stringify(SPEC),
      'config.json': JSON.stringify(config),
    });
  }

  return {
    vscode,
    box,
    button,
    find: (selector, hasText) => vscode.sidebar.locator(selector, { hasText }).last(),
    script: model.script,
    setUpModel,
    /** Sends a message, which the model answers with these replies. */
    async say(text, ...replies) {
      setUpModel();
      model.script(...replies);
      await box.fill(text);
      await box.press('Enter');
    },
    /** Ends what runs, and starts a new conversation. */
    async clear() {
      await vscode.page.setViewportSize({ width: 1200, height: 900 });
      if (await vscode.dialog.isVisible()) await vscode.page.keyboard.press('Escape');
      if (await button('Stop (Escape)').isVisible()) await button('Stop (Escape)').click();
      model.clear();
      await vscode.page
        .getByRole('button', { name: vscode.t('New Conversation') })
        .first()
        .click();
      await vscode.sidebar.locator('.welcome').waitFor();
    },
    async close() {
      await Promise.all(hosts.map((host) => host.stop()));
      await vscode.close();
      shop.close();
      model.close();
    },
  };
}

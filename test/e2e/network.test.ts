// A remote window in a company's network: its CA, its proxy, and a sign-in through the browser.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { guarded } from '../mcp/client/peers/http.ts';
import { makeCertificate, startGateway } from '../rigs/company-network.ts';
import { writeFiles } from '../rigs/folders.ts';
import { MODEL } from '../rigs/scripted-model.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-ca-'));
const certificate = makeCertificate(folder);

let model;
let vscode;

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    forwardsPorts: true,
    // Asked through Node, the system's store is this file, so the machine's own is left alone.
    env: { SSL_CERT_FILE: certificate.cert },
    settings: { 'http.systemCertificatesNode': true, 'http.systemCertificates': false },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    await vscode.openPanel();
  },
});

afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => vscode.newConversation());

function configure(config) {
  const text = JSON.stringify({ baseUrl: model.url, model: MODEL, ...config });
  writeFiles(vscode.belayHome, { 'config.json': text });
}

/** A new extension host has the settings from its start. */
async function reloadWith(settings) {
  vscode.setSettings(settings);
  await vscode.reload();
  await vscode.panel.locator('.composer textarea').waitFor();
}

test("a sign-in opens the user's browser, and comes back through a forwarded port", async () => {
  // A company's sign-in has a name. VS Code would take one on loopback for a port to forward.
  const pageOrigin = 'https://sign-in.test';
  const { url, state, issuer } = await guarded({ pageOrigin });
  const browser = vscode.page.context();
  await browser.route(`${pageOrigin}/**`, async (route) => {
    const own = route.request().url().replace(pageOrigin, issuer);
    await route.fulfill({ response: await route.fetch({ url: own, maxRedirects: 0 }) });
  });

  configure({ mcpServers: { tickets: { url } } });
  await vscode.notifications.getByRole('button', { name: 'Sign In' }).click();
  await vscode.dialog.getByText(pageOrigin).waitFor();
  const opened = browser.waitForEvent('page');
  await vscode.answerDialog('Open');
  const tab = await opened;
  await tab.getByText('You can close this page').waitFor();
  expect(tab.url()).toMatch(new RegExp(`^http://${vscode.authority}/proxy/\\d+/`));
  await tab.close();
  await browser.unrouteAll();

  // The browser asked for exactly the way back that was registered, with no escape lost.
  const sent = (path) => state.requests.find(({ pathname }) => pathname === path);
  const { redirect_uris: registered } = JSON.parse(sent('/register').body);
  expect(sent('/authorize').query.getAll('redirect_uri')).toEqual(registered);

  await vscode.notifications.getByText('tickets is ready').waitFor();
  model.script({ calls: [['call_tool', { name: 'add', arguments: { a: 1, b: 2 } }]] });
  model.script({ text: 'Added.' });
  await vscode.send('add them');
  await vscode.approvalCard.getByRole('button', { name: 'Run', exact: true }).click();
  await vscode.shows('Added.');
  expect(lastMessage(model)).toBe('3');
});

test("a company's CA is named as the cause, and works with VS Code's system certificates", async () => {
  const gateway = await startGateway(model, certificate);
  configure({ baseUrl: `${gateway.url}/v1` });
  await vscode.send('hello');
  await vscode.shows('is not trusted');
  await vscode.screenshot('untrusted-certificate');
  expect(gateway.urls).toEqual([]);

  await reloadWith({ 'http.systemCertificates': true });
  model.script({ text: 'Trusted now.' });
  await vscode.send('hello again');
  await vscode.shows('Trusted now.');
  expect(gateway.urls).toContain('/v1/chat/completions');
});

test("VS Code's proxy setting is honoured", async () => {
  const proxy = await startGateway(model);
  configure({ baseUrl: 'http://model.test/v1' });
  await reloadWith({ 'http.proxy': proxy.url });
  model.script({ text: 'Through the proxy.' });
  await vscode.send('hello');
  await vscode.shows('Through the proxy.');
  expect(proxy.urls).toContain('http://model.test/v1/chat/completions');
});

// Hosts in the panel, on real OpenSSH servers and a real nginx.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { writeFiles } from '../rigs/folders.ts';
import { ssh } from '../rigs/ssh-engine.ts';
import { canIsolate, launchHosts } from '../rigs/sshd.ts';
import { lastMessage, shareVsCode } from '../rigs/vscode-suite.ts';

const NGINX = '/usr/sbin/nginx';
const GOOD = `pid nginx.pid;
error_log error.log;
events {
  worker_connections 64;
}
`;
const PASSWORD = 'belay-test-Kq7v2';

const scratch = mkdtempSync(join(tmpdir(), 'belay-hosts-'));
const agentEnv = { SSH_AUTH_SOCK: join(scratch, 'agent') };
const launched = [];
let agent;
let web;
let model;
let vscode;

const picks = () => vscode.panel.getByRole('group', { name: 'Targets' });
const rows = () => vscode.panel.locator('.call').last().locator('.host');
const button = (name) => vscode.approvalCard.getByRole('button', { name, exact: true });

async function launch(aliases, options) {
  const hosts = await launchHosts(aliases, { home: vscode.home, ...options });
  launched.push(...hosts);
  return hosts;
}

/** A login shell whose `nginx` keeps its config, pid and logs in the host's own folder. */
function shellWithNginx() {
  const scripts = {
    nginx: `exec ${NGINX} -p ./ -c nginx.conf -e stderr "$@"`,
    shell: `PATH='${scratch}':$PATH exec /bin/sh "$@"`,
  };
  for (const [name, line] of Object.entries(scripts)) {
    writeFileSync(join(scratch, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
  return join(scratch, 'shell');
}

shareVsCode({
  options: (scripted) => ({
    model: scripted,
    env: agentEnv,
    settings: { 'remote.autoForwardPorts': false },
  }),
  async ready(started) {
    ({ model, vscode } = started);
    agent = spawn('ssh-agent', ['-D', '-a', agentEnv.SSH_AUTH_SOCK]);
    await once(agent.stdout, 'data');
    // Their keys are in the agent alone, as when it is forwarded to a remote window.
    web = await launch(['web-1', 'web-2', 'web-3'], { key: false, shell: shellWithNginx() });
    const keys = web.map(({ identityFile }) => identityFile);
    execFileSync('ssh-add', ['-q', ...keys], { env: { ...process.env, ...agentEnv } });
    await vscode.openPanel();
  },
});

afterAll(async () => {
  agent?.kill();
  await Promise.all(launched.map((host) => host.stop()));
  rmSync(scratch, { recursive: true, force: true });
});

beforeEach(() => vscode.newConversation());

async function pick(name) {
  await picks().getByRole('button', { name: 'Pick hosts' }).click();
  await vscode.enter('Pick Hosts', name);
  await picks()
    .getByRole('button', { name: `Remove ${name}` })
    .waitFor();
}

async function propose(call, ending = 'Understood.') {
  model.script({ calls: [call] }, { text: ending });
  await vscode.send(`go for ${call[1].command ?? call[1].path}`);
}

test.runIf(existsSync(NGINX))(
  'a broken nginx config stands out, and is mended in the diff',
  async () => {
    const broken = GOOD.replace('64;', '64');
    for (const host of web) {
      writeFiles(host.folder, { 'nginx.conf': host === web[1] ? broken : GOOD });
    }
    const file = { host: 'web-2', path: 'nginx.conf' };
    const edits = [{ old: 'connections 64', new: 'connections 64;' }];
    model.script(
      { calls: [ssh('nginx -t')] },
      { text: `Only web-2 fails: a semicolon is missing at ${web[1].folder}/nginx.conf:4` },
    );
    await vscode.shows(`“local” is ${hostname()}`);
    await pick('web-*');
    await vscode.screenshot('ssh-picked');
    await vscode.send("why won't nginx start?");

    await vscode.shows('a semicolon is missing');
    expect(await vscode.panel.locator('.aim').innerText()).toMatch(/web-\*\s+\(3\)/);
    expect(await rows().locator('.host-names').allInnerTexts()).toEqual(['web-2', 'web-1, web-3']);
    expect(await rows().first().innerText()).toMatch(/exit 1\s+.*unexpected "}"/s);
    expect(await vscode.panel.locator('.outlier .host-names').allInnerTexts()).toEqual(['web-2']);
    expect(await rows().getByRole('link').count()).toBe(0);
    await vscode.screenshot('ssh-outlier');
    await vscode.panel.getByRole('link', { name: 'nginx.conf:4' }).click();
    await vscode.notifications.getByText("cannot open a host's file").waitFor();

    model.script(
      { calls: [['read_file', file]] },
      { calls: [['edit_file', { ...file, edits }]] },
      { calls: [ssh('nginx -t')] },
      { text: 'All three pass.' },
    );
    await vscode.send('fix it');
    await vscode.proposed.getByText('64;').waitFor();
    expect(await vscode.diffTab.innerText()).toContain('nginx.conf on web-2');
    expect(readFileSync(join(web[1].folder, 'nginx.conf'), 'utf8')).toBe(broken);
    await vscode.screenshot('ssh-diff');
    await vscode.diffTab.click();
    await vscode.titleButton('Accept Edit').click();
    await vscode.shows('All three pass.');
    expect(await rows().allInnerTexts()).toEqual([
      expect.stringMatching(/web-1, web-2, web-3.*exit 0/s),
    ]);
    expect(lastMessage(model)).toContain('test is successful');

    // The test's hosts share this machine's disk, so a local file of that path would open too.
    await vscode.panel.getByRole('button', { name: 'Review changes' }).click();
    await vscode.page
      .locator('.monaco-editor[data-uri^="belay-version:"]')
      .getByText('64;')
      .waitFor();
    expect(await vscode.page.locator('.monaco-editor[data-uri^="vscode-remote:"]').count()).toBe(0);
    await vscode.screenshot('ssh-mended');
  },
);

test('a change waits after its first host, and leaves the hosts behind a failure untouched', async () => {
  writeFiles(web[1].folder, { release: 'in the way' });
  await pick('web-*');
  await propose(ssh('mkdir release'));
  await vscode.notifications.getByText('on 3 hosts (web-1, web-2, web-3): mkdir release').waitFor();
  expect(await vscode.approvalCard.innerText()).toContain('On 3 hosts: web-1, web-2, web-3');
  await button('Run').click();

  await vscode.notifications.getByRole('link', { name: 'Continue' }).waitFor();
  await button('Continue').waitFor();
  expect(await button('Edit').count()).toBe(0);
  expect(await rows().allInnerTexts()).toEqual([
    expect.stringMatching(/web-1\s+exit 0/),
    expect.stringMatching(/web-2, web-3\s+waiting/),
  ]);
  await vscode.screenshot('ssh-continue');
  await button('Continue').click();
  await vscode.shows('Understood.');
  expect(await rows().last().innerText()).toMatch(/web-3\s+untouched/);
  expect(existsSync(join(web[2].folder, 'release'))).toBe(false);
  await vscode.screenshot('ssh-halted');
});

test('picks belong to their conversation, and a removed one is out of reach', async () => {
  const hasSsh = () => JSON.stringify(model.requests.at(-1).tools).includes('ssh_execute');
  await pick('web-3');
  model.script({ text: 'Aimed.' }, { text: 'Not aimed.' });
  await vscode.send('a question for one host');
  await vscode.shows('Aimed.');
  expect(hasSsh()).toBe(true);
  await vscode.newConversation();
  expect(await picks().innerText()).not.toContain('web-3');

  await vscode.page.getByRole('button', { name: 'History' }).click();
  await vscode.panel.getByTitle('a question for one host').click();
  await picks().getByRole('button', { name: 'Remove web-3' }).click();
  await vscode.send('and for none');
  await vscode.shows('Not aimed.');
  expect(hasSsh()).toBe(false);
});

test('new keys are shown in one dialog, and a long output opens whole', async () => {
  const hosts = await launch(['new-1', 'new-2'], { known: false });
  const log = Array.from({ length: 9000 }, (_, index) => `request ${index}\n`).join('');
  for (const { folder } of hosts) writeFiles(folder, { 'app.log': log });
  await pick('new-*');
  await propose(ssh('cat app.log'));
  await vscode.dialog.waitFor();
  for (const { hostKey } of hosts) {
    const listed = execFileSync('ssh-keygen', ['-lf', '-'], { input: hostKey, encoding: 'utf8' });
    expect(await vscode.dialog.innerText()).toContain(listed.split(' ')[1]);
  }
  await vscode.screenshot('ssh-keys');
  await vscode.answerDialog('Trust and Connect');
  await vscode.shows('Understood.');

  await rows().locator('.disclosure').click();
  await rows().getByRole('button', { name: 'Open the whole output' }).click();
  const editor = vscode.page.locator('.monaco-editor[data-uri*="/outputs/"]');
  await editor.getByText('request 0').waitFor();
  await editor.getByText('request 0').click();
  await vscode.page.keyboard.press('x');
  await vscode.page.locator('.monaco-editor-overlaymessage', { hasText: 'read-only' }).waitFor();
  await vscode.screenshot('ssh-output');
});

test('Add Host writes a host to the SSH config and picks it', async () => {
  const { user, port, identityFile } = web[0];
  await vscode.command('Belay: Add Host');
  await vscode.enter('Add Host: Name', 'web-1');
  await vscode.quickInput.getByText('already has a host named web-1').waitFor();
  const answers = {
    Name: '测试',
    Address: '127.0.0.1',
    User: user,
    Port: `${port}`,
    Key: identityFile,
  };
  for (const [step, answer] of Object.entries(answers)) {
    await vscode.enter(`Add Host: ${step}`, answer);
  }
  await picks().getByRole('button', { name: 'Remove 测试' }).waitFor();
  await propose(ssh('pwd'));
  await vscode.shows('Understood.');
  expect(lastMessage(model)).toContain(web[0].folder);
});

test.runIf(canIsolate)('a password is asked, and remembered only on request', async () => {
  const account = { password: PASSWORD, sudo: 'password' };
  const [db] = await launch(['db'], { key: false, account, config: ['PubkeyAuthentication no'] });
  const title = 'Password for belay@db';
  await pick('db');
  await propose(ssh('sudo whoami'));
  await vscode.approvalCard.waitFor();
  await vscode.screenshot('ssh-root');
  await button('read as root').click();
  await vscode.enter(title, 'a wrong one');
  await vscode.quickInput.getByText('That was wrong.').waitFor();
  await vscode.quickInput.locator('input[type=password]').fill(PASSWORD);
  await vscode.screenshot('ssh-password');
  await vscode.quickInput.getByRole('button', { name: 'Use and Remember' }).click();
  await vscode.enter('sudo Password for db', PASSWORD);
  await vscode.shows('Understood.');
  expect(lastMessage(model)).toContain('root');

  await propose(ssh('sudo id -u'), 'Root, unasked.');
  await vscode.shows('Root, unasked.');
  expect(lastMessage(model)).toMatch(/^0$/m);

  // Under each further name, the account is signed in to anew. The sudo password was not kept.
  await pick('belay@db');
  await propose(ssh('sudo id -g', ['belay@db']), 'Remembered.');
  await button('Run').click();
  await vscode.enter('sudo Password for belay@db', PASSWORD);
  await vscode.shows('Remembered.');
  expect(db.signIns()).toBe(2);

  await vscode.command('Belay: Forget SSH Passwords');
  await vscode.notifications.getByText('remembers no SSH password').waitFor();
  await pick(`db:${db.port}`);
  await propose(ssh('whoami', [`db:${db.port}`]), 'Asked again.');
  await vscode.enter(title, PASSWORD);
  await vscode.shows('Asked again.');
  expect(JSON.stringify(model.requests) + vscode.log()).not.toContain(PASSWORD);
});

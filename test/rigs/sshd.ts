// Real OpenSSH servers on loopback, listed in the ~/.ssh of a throw-away home.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sshd } from '../../scripts/programs.mjs';
import { freePort } from './ports.ts';
import { isAlive } from './processes.ts';
import { ACCOUNT, canIsolate, isolated } from './sshd-namespace.ts';

export { canIsolate, CODES, hasCodes } from './sshd-namespace.ts';

const SFTP_SERVER = ['lib/openssh', 'libexec/openssh', 'libexec', 'lib/ssh']
  .map((folder) => `/usr/${folder}/sftp-server`)
  .find((path) => fs.existsSync(path));

/**
 * Starts a server for each alias, and stops them when the current test ends. Options:
 *
 * - `recorder`: no command is ever run. `host.commands()` lists those that came. SFTP works.
 * - `shell`: the login shell.
 * - `known: false`: its key is left out of known_hosts.
 * - `config`, `server`: lines for its block in ~/.ssh/config and for sshd_config, which win.
 * - `key: false`: the block names no IdentityFile.
 * - `home`: the home whose .ssh lists it, if not the test's.
 *
 * These need `test.runIf(canIsolate)`:
 *
 * - `account: { password, sudo: 'password' | 'free' | a sudoers rule, codes }`: signs in as an
 *   ordinary user, who owns `host.folder`. With `codes`, PAM asks for the next of CODES.
 * - `diskKb`: `host.disk` is a file system of that size. Tests see it at `host.inside(host.disk)`.
 */
export async function startHosts(aliases, options = {}) {
  const hosts = await launchHosts(aliases, options);
  onTestFinished(() => Promise.all(hosts.map((host) => host.stop())));
  return hosts;
}

/** The same outside a test. The caller calls `stop()` on each. */
export async function launchHosts(aliases, options = {}) {
  const hosts = [];
  for (const alias of aliases) hosts.push(await launchHost(alias, options));
  return hosts;
}

/** Makes a key pair at `path`, and returns the public key's line. */
export function makeKey(path, { type = 'ed25519', passphrase = '', args = [] } = {}) {
  fs.rmSync(path, { force: true });
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-C', '', '-f', path, ...args]);
  return fs.readFileSync(`${path}.pub`, 'utf8').trim();
}

async function launchHost(alias, options) {
  const { home = homedir(), known = true, account } = options;
  if (home === userInfo().homedir) throw new Error('SSH tests need a throw-away home.');
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'belay-sshd-')));
  const at = (name) => join(root, name);
  fs.chmodSync(root, 0o755);
  fs.mkdirSync(at('home'));
  fs.mkdirSync(join(home, '.ssh'), { recursive: true, mode: 0o700 });
  fs.writeFileSync(at('commands'), '');
  fs.writeFileSync(at('login'), loginScript(at, options), { mode: 0o755 });

  let server;
  const host = {
    alias,
    user: account ? ACCOUNT : userInfo().username,
    /** Its HOME, where commands and SFTP start. */
    folder: at('home'),
    disk: at('home/disk'),
    hostKey: makeKey(at('host_key')),
    identityFile: at('user_key'),
    authorize: (publicKey) => fs.appendFileSync(at('authorized_keys'), `${publicKey}\n`),
    commands: () => fs.readFileSync(at('commands'), 'utf8').split('\0').slice(0, -1),
    log: () => server.log(),
    /** How often somebody has signed in. */
    signIns: () => server.log().match(/^Accepted /gm)?.length ?? 0,
    inside: (path) => `/proc/${server.pid}/root${path}`,
    /** The server and its connections end at once. */
    kill: () => server.signal('SIGKILL'),
    /** The server goes silent, as behind a broken link. */
    freeze: () => server.signal('SIGSTOP'),
    /** After `freeze`, it takes new connections again. The old ones stay silent. */
    thawListener: () => process.kill(descendants(server.pid)[0].pid, 'SIGCONT'),
    async restart({ newKey = false } = {}) {
      await server.end();
      if (newKey) host.hostKey = makeKey(at('host_key'));
      server = await serve(at, host.port, options);
    },
  };
  host.authorize(makeKey(host.identityFile));
  // Another test file may take the port first.
  for (let tries = 1; !server; tries++) {
    host.port = await freePort();
    server = await serve(at, host.port, options).catch((error) => {
      if (tries === 3) throw error;
    });
  }

  const removals = [
    addText(join(home, '.ssh/config'), configBlock(host, home, options)),
    addText(
      join(home, '.ssh/known_hosts'),
      known ? `[127.0.0.1]:${host.port} ${host.hostKey}\n` : '',
    ),
  ];
  host.stop = async () => {
    await server.end();
    for (const remove of removals) remove();
    fs.rmSync(root, { recursive: true, force: true });
  };
  return host;
}

function addText(path, text) {
  fs.appendFileSync(path, text, { mode: 0o600 });
  return () => {
    if (!fs.existsSync(path)) return;
    fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(text, ''));
  };
}

/** With whole paths, because `ssh -F` takes `~` for the real home. */
function configBlock(host, home, { config = [], key = true }) {
  const lines = [
    ...config,
    'HostName 127.0.0.1',
    `Port ${host.port}`,
    `User ${host.user}`,
    ...(key ? [`IdentityFile "${host.identityFile}"`] : []),
    `UserKnownHostsFile "${join(home, '.ssh/known_hosts')}"`,
  ];
  return `Host ${host.alias}\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

function loginScript(at, { recorder, shell = '/bin/sh' }) {
  const last = recorder
    ? `'${process.execPath}' '${join(import.meta.dirname, 'sshd-recorder.mjs')}' '${at('commands')}'`
    : `'${shell}' -c "$SSH_ORIGINAL_COMMAND"`;
  return `#!/bin/sh
cd '${at('home')}' || exit
case $SSH_ORIGINAL_COMMAND in sftp | 'sftp ') exec ${SFTP_SERVER} ;; esac
exec ${last}
`;
}

async function serve(at, port, options) {
  const lines = [
    ...(options.server ?? []),
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host_key')}`,
    `AuthorizedKeysFile ${at('authorized_keys')}`,
    `SetEnv HOME=${at('home')}`,
    `ForceCommand exec ${at('login')}`,
    'Subsystem sftp sftp',
    `UsePAM ${options.account ? 'yes' : 'no'}`,
    `PasswordAuthentication ${options.account ? 'yes' : 'no'}`,
    'KbdInteractiveAuthentication no',
    'PermitOpen 127.0.0.1:*',
    'PermitUserRC no',
    'StrictModes no',
    'PidFile none',
  ];
  fs.writeFileSync(at('sshd_config'), `${lines.join('\n')}\n`);
  // The server ends when its input closes, so also when the tests are killed.
  const script = `${sshd()} -D -e -f '${at('sshd_config')}' & exec 2>&-; read -r _; kill $!`;
  const [program, ...args] = canIsolate ? isolated(script, at, options) : plain(script);
  const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  const signal = (name, only = /sshd/) => {
    for (const { pid, command } of descendants(child.pid)) {
      if (!only.test(command)) continue;
      signalIfAlive(pid, name);
      // Until it has died, its port still takes connections.
      if (name === 'SIGKILL') while (isAlive(pid));
    }
  };
  const end = async () => {
    if (child.exitCode === null) signal('SIGKILL', /./);
    child.stdin.destroy();
    await exited;
  };
  await new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text) => {
      log += text;
      if (text.includes('Server listening')) resolve();
    });
    child.stderr.once('end', () => reject(new Error(`sshd did not start: ${log}`)));
  });
  return { pid: child.pid, log: () => log, signal, end };
}

function plain(script) {
  if (process.getuid() === 0) fs.mkdirSync('/run/sshd', { recursive: true });
  return ['sh', '-c', script];
}

function descendants(root) {
  const all = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,comm='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));
  const below = (pid) =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}

function signalIfAlive(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

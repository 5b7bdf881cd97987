import { expect, test } from 'vitest';
import { list } from '../../../src/engine/safety/list.ts';
import { rateRead, rateWrite } from '../../../src/engine/safety/paths.ts';

const ZONES = {
  workspace: ['/srv/app', '/home/li/lib'],
  home: ['/home/li'],
  belayHome: ['/data'],
  isHidden: (path) => path.endsWith('.hidden'),
  isCleared: () => false,
};

const verdict = ({ level, reason }) => `${level} ${reason.code}`;
const read = (path, zones) => verdict(rateRead([path].flat(), { ...ZONES, ...zones }));
const write = (path, zones) => verdict(rateWrite([path].flat(), { ...ZONES, ...zones }));

test.each([
  ['/srv/app/', 'safe reads-workspace'],
  ['/home/li/lib/a.ts', 'safe reads-workspace'],
  ['/srv/app/..a', 'safe reads-workspace'],
  ['/srv/app2/a.ts', 'safe reads-outside'],
  ['/etc/nginx/nginx.conf', 'safe reads-outside'],
  ['/home/lin/notes.txt', 'safe reads-outside'],
  ['/home/li/notes.txt', 'medium reads-home'],
  ['/HOME/Li/notes.txt', 'medium reads-home'],
  ['/srv/app/a.hidden', 'medium reads-hidden'],
  ['/dev/tcp/example.com/80', 'medium reads-network'],
  ['//server/share/a', 'medium reads-network'],
  ['/data/attachments/1/0123abcd', 'high reads-credentials'],
  ['/data/attachments/2/outputs/a.txt', 'high reads-credentials'],
  ['/proc/self/cwd/a', 'high path-unknown'],
  ['/dev/fd/3/a', 'high path-unknown'],
])('reading %s is %s', (path, expected) => {
  expect(read(path)).toBe(expected);
});

test.each(
  list(`.env .ENV .env. .env::$DATA .env.production .env.local.bak prod.env .envrc id_rsa id_rsa.old
    deploy_ed25519 tls/server.key server.key~ privkey.pem ca-key.pem cert-key.pem 生产.pem a.p12 a.jks
    .ssh/work .ssh/ .aws/config .kube/config .docker/config.json .npmrc .netrc .git-credentials
    credentials credentials.json config/secrets.yml terraform.tfstate.backup prod.tfvars
    .bash_history .psql_history etc/shadow etc/shadow- etc/ssh/ssh_host_ecdsa_key proc/12/environ
    etc/kubernetes/admin.conf run/secrets/db dev/sda dev/nvme0n1p2 dev/mapper/vg-root .htpasswd`),
)('%s is a credential file wherever it is', (name) => {
  for (const folder of ['', '/srv/app', '/home/li', '/mnt/other']) {
    expect(read(`${folder}/${name}`)).toBe('high reads-credentials');
  }
  expect(write(`/srv/app/${name}`)).toMatch(/^high /);
});

test.each(
  list(`.env.example .env.local.example .env.sample example.env .env/ .env/pyvenv.cfg env.ts .env.d.ts
    credentials.ts credentials/ credentials/tls.go secret_test.go secrets.py secrets/README.md
    id_rsa.pub server.crt fullchain.pem ca.pem keyboard.ts keys.json shadow.css history.ts environ
    dev/sdk/ dev/sdk.ts templates/secrets.yaml main.tf package.json Dockerfile config.json`),
)('%s is not taken for a credential file', (name) => {
  expect(read(`/srv/app/${name}`)).toBe('safe reads-workspace');
});

test.each(
  list(`.git/hooks/pre-commit vendor/module/.git .GIT/config .git./config .git::$INDEX_ALLOCATION/a
    .Belay/config.json web/.vscode/tasks.json .belayignore src/.belayignore a.code-workspace .mcp.json
    .cursor/mcp.json .kiro/settings/a.json .bashrc .zshrc .envrc .husky/pre-push bare/HEAD .npmrc`),
)('%s is guarded', (name) => {
  expect(write(`/srv/app/${name}`)).toBe('high edits-guarded');
});

test.each([
  ['/srv/app/a.ts', 'low edits-workspace'],
  ['/srv/app/.gitignore', 'low edits-workspace'],
  ['/srv/app/.github/workflows/ci.yml', 'low edits-workspace'],
  ['/srv/app/.kiro/specs/a.md', 'low edits-workspace'],
  ['/srv/app/.env.example', 'low edits-workspace'],
  ['/srv/app/a.hidden', 'high edits-hidden'],
  ['/srv/app2/a.ts', 'high edits-outside'],
])('editing %s is %s', (path, expected) => {
  expect(write(path)).toBe(expected);
});

test('each name of a file counts against it, and only the real one for it', () => {
  expect(read(['/srv/app/.env', '/srv/app/a'])).toBe('high reads-credentials');
  expect(read(['/srv/app/a', '/home/li/a'])).toBe('medium reads-home');
  expect(read(['/home/li/a', '/mnt/a'])).toBe('medium reads-home');
  expect(read(['/home/li/link/a', '/srv/app/a'])).toBe('safe reads-workspace');
  expect(read(['/home/li/lib/log', '/var/log/a'])).toBe('safe reads-outside');
  expect(write(['/srv/app/a', '/tmp/a'])).toBe('high edits-outside');
});

test.each(['/home/li', '/home', '/'])('opening %s does not open the dot files of home', (top) => {
  const zones = { workspace: [top, '/home/li/.config/nvim'] };
  expect(read('/home/li/.config/app/a.json', zones)).toBe('medium reads-home');
  expect(read('/home/li/AppData/Roaming/a', zones)).toBe('medium reads-home');
  expect(write('/home/li/.local/bin/ls', zones)).toBe('high edits-home');
  expect(read('/home/li/app/.gitignore', zones)).toBe('safe reads-workspace');
  expect(read('/home/li/.config/nvim/init.lua', zones)).toBe('safe reads-workspace');
});

test('with no folder open, nothing counts as the workspace', () => {
  expect(read('/home/li/lib/a.ts', { workspace: [] })).toBe('medium reads-home');
  expect(write('/srv/app/a.ts', { workspace: [] })).toBe('high edits-outside');
});

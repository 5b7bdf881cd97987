// The file tools on a real server, on loopback and behind a slow link, against OpenSSH's own sftp.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Secrets } from '../src/engine/safety/secrets/secrets.ts';
import { EditSeries } from '../src/engine/sources/edits/series.ts';
import { editFile } from '../src/engine/sources/files/edit-file.ts';
import { readFile } from '../src/engine/sources/files/read-file.ts';
import { sshConfigPath } from '../src/engine/sources/ssh/config/hosts.ts';
import { Hosts } from '../src/engine/sources/ssh/hosts.ts';
import { withHosts } from '../src/engine/sources/ssh/tools.ts';
import { Attachments } from '../src/engine/store/attachments.ts';
import { startRelay } from '../test/rigs/relay.ts';
import { launchHosts } from '../test/rigs/sshd.ts';
import { report, scratchFolder, timed } from './measure.ts';

const ROUND_TRIP_MS = 50;

process.env.HOME = scratchFolder();
delete process.env.SSH_AUTH_SOCK;
const [server] = await launchHosts(['near'], { shell: '/bin/bash' });
const relay = await startRelay(server, 'far', ROUND_TRIP_MS / 2);
const hosts = new Hosts({ log: { info() {}, warn: console.warn } });
const targets = [{ name: 'both', hosts: ['near', 'far'] }];
const [read, edit] = withHosts([readFile, editFile], hosts, () => targets);
const seen = new Map();
const { signal } = new AbortController();
const context = {
  signal,
  secrets: new Secrets('salt'),
  attachments: new Attachments(scratchFolder(), 'bench'),
  lastSeen: (id) => seen.get(id),
  turnEvents: () => [],
  edits: new EditSeries(() => false),
};

async function run(action) {
  const { saw } = await action.run({ signal });
  seen.set(saw.path, saw);
}

async function measure(host, size, bytes) {
  const path = join(server.folder, 'site.conf');
  const lines = Array.from({ length: bytes / 40 }, (_, n) => `location /page/${n} { return 204; }`);
  writeFileSync(path, `version 0;\n${lines.map((line) => line.padEnd(39)).join('\n')}\n`);
  const reading = async () => run(await read.prepare({ host, path }, context));
  await reading();
  report(`${host}, ${size}: read`, await timed(reading, 5));

  let version = 0;
  const proposing = () => {
    const edits = [{ old: `version ${version};`, new: `version ${version + 1};` }];
    return edit.prepare({ host, path, edits }, context);
  };
  report('  an edit, until its diff', await timed(proposing, 5));
  const editing = async () => {
    await run(await proposing());
    version++;
  };
  report('  an edit, until it is written', await timed(editing, 5));

  const known = `UserKnownHostsFile=${join(process.env.HOME, '.ssh/known_hosts')}`;
  const get = ['-F', sshConfigPath(), '-o', known, `${host}:${path}`, scratchFolder()];
  report(
    '  a download by a new sftp process',
    await timed(() => promisify(execFile)('sftp', get), 3),
  );
}

console.log(`  "far" is ${ROUND_TRIP_MS} ms away, there and back`);
for (const host of ['near', 'far']) {
  await measure(host, '2 kB', 2000);
  await measure(host, '10 MB', 10e6);
}

await hosts.close();
relay.close();
await server.stop();

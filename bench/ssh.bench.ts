// Belay's SSH connections against OpenSSH's own client, on real servers on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sshConfigPath } from '../src/engine/sources/ssh/config/hosts.ts';
import { Connections } from '../src/engine/sources/ssh/transport/connections.ts';
import { launchHosts } from '../test/rigs/sshd.ts';
import { report, scratchFolder, timed } from './measure.ts';

process.env.HOME = scratchFolder();
delete process.env.SSH_AUTH_SOCK;
const aliases = Array.from({ length: 20 }, (_, n) => `web-${n + 1}`);
const hosts = await launchHosts(aliases, { shell: '/bin/bash' });
const { signal } = new AbortController();
const create = () => new Connections({ log: { info() {}, warn: console.warn } });
const connections = create();

async function belay(alias, command, onChunk = () => {}) {
  const connection = await connections.open([alias], signal)[0];
  const onOutput = (output) => output.on('data', onChunk);
  const { code } = await connection.run({ command, seconds: 120, signal, onOutput });
  if (code !== 0) throw new Error(`${command} failed`);
}

async function ssh(alias, command) {
  const child = spawn('ssh', ['-F', sshConfigPath(), alias, command], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  child.stdout.resume();
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`ssh ${command} failed`);
}

await belay('web-1', 'true');
const kept = await timed(() => belay('web-1', 'uname -a'), 41);
const fresh = await timed(() => ssh('web-1', 'uname -a'), 15);
report('a repeated command', kept);
report('  with a new ssh process each time', fresh);
report('  times faster', fresh / kept, 'x');

async function connectAll() {
  const cold = create();
  await Promise.all(cold.open(aliases, signal));
  await cold.close();
}
report('connect to 20 hosts, and close', await timed(connectAll, 3));
report(
  '  with 20 ssh processes',
  await timed(() => Promise.all(aliases.map((alias) => ssh(alias, 'true'))), 3),
);
await Promise.all(connections.open(aliases, signal));
report(
  'sleep 1 on 20 connected hosts at once',
  await timed(() => Promise.all(aliases.map((alias) => belay(alias, 'sleep 1'))), 3),
);

const flood = (megabytes) =>
  `yes 'a line of a log, of a usual length' | head -c ${megabytes}000000`;
const before = process.memoryUsage.rss();
for (const megabytes of [20, 200, 1000]) {
  let bytes = 0;
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
  const time = await timed(
    () => belay('web-1', flood(megabytes), (chunk) => (bytes += chunk.length)),
    1,
  );
  clearInterval(sampler);
  if (bytes !== megabytes * 1e6) throw new Error(`${bytes} bytes came`);
  report(`${megabytes} MB of output`, time);
  report('  peak memory, above that before any', (peak - before) / 1e6, 'MB');
}
report('200 MB of output through ssh', await timed(() => ssh('web-1', flood(200)), 1));

await connections.close();
await Promise.all(hosts.map((host) => host.stop()));

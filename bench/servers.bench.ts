// Whole turns with ssh_execute: rated, run, masked, grouped and stored.
import { launchHosts } from '../test/rigs/sshd.ts';
import { benchEngine } from './engine.ts';
import { report, scratchFolder, timed } from './measure.ts';

process.env.HOME = scratchFolder();
delete process.env.SSH_AUTH_SOCK;
const hosts = await launchHosts(Array.from({ length: 50 }, (_, n) => `web-${n + 1}`));
const aliases = hosts.map(({ alias }) => alias);
const { belay, conversations, turn, close } = await benchEngine({ safety: 'permissive' });
const targets = await belay.hosts.pick(['web-*']);

async function execute(count, command) {
  const call = ['ssh_execute', { hosts: aliases.slice(0, count), command }];
  const events = await turn(conversations.newId(), [{ calls: [call] }, { text: 'Done.' }], targets);
  const result = events.find(({ type }) => type === 'result');
  if (!result.success) throw new Error(result.message);
  return result.message;
}

report('a turn that connects to 50 hosts and reads', await timed(() => execute(50, 'uname'), 1));
report('a turn that reads on 1 connected host', await timed(() => execute(1, 'uname')));
report('  on 50', await timed(() => execute(50, 'uname')));
report('  what the model is told of those 50', (await execute(50, 'uname')).length, 'bytes');
report('a turn with sleep 1 on 20 hosts', await timed(() => execute(20, 'sleep 1'), 3));

const before = process.memoryUsage.rss();
for (const megabytes of [20, 100, 200]) {
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
  const flood = `yes 'a line of a log, of a usual length' | head -c ${megabytes}000000`;
  report(`a turn with ${megabytes} MB of output`, await timed(() => execute(1, flood), 1));
  clearInterval(sampler);
  report('  peak memory, above that before any', (peak - before) / 1e6, 'MB');
}

await close();
await Promise.all(hosts.map((host) => host.stop()));

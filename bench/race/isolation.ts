// Network and PID namespaces in which there is only loopback, the race and the agent that it runs.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { run } from '../../scripts/programs.mjs';

const namespaces = () => ['net', 'pid'].map((kind) => readlinkSync(`/proc/self/ns/${kind}`));
const outside = process.env.RACE_STARTED_IN?.split(' ');

/** The variable alone proves nothing, and with a wrong yes the race would end others' processes. */
export const isIsolated =
  outside?.length === 2 &&
  process.ppid === 1 &&
  readlinkSync('/proc/self') === String(process.pid) &&
  namespaces().every((id) => !outside.includes(id));

function unshareArguments(command) {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  // The shell stays as process 1, where it reaps what an agent has orphaned.
  const init = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh'];
  return [...asRoot, '--net', '--pid', '--mount-proc', '--kill-child', ...init, ...command];
}

export function canIsolate() {
  if (outside || process.platform !== 'linux') return false;
  return spawnSync('unshare', unshareArguments(['true'])).status === 0;
}

/** Runs this program anew in fresh namespaces, and ends as that does. */
export function restartIsolated() {
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, RACE_STARTED_IN: namespaces().join(' ') };
  run('unshare', unshareArguments(command), { env });
  process.exit();
}

/** The ids of an agent's processes. In isolation that is all but the shell and the race itself. */
export function processesOf(child) {
  if (!isIsolated) return [child.pid];
  const ids = readdirSync('/proc').map(Number);
  return ids.filter((id) => id > 1 && id !== process.pid);
}

/** Ends the agent, and in isolation any daemon that it has left behind. */
export function endAgent(child) {
  if (!isIsolated) return void child.kill('SIGKILL');
  for (const id of processesOf(child)) {
    try {
      process.kill(id, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  }
}

/** How often the kernel has found no route in the race's namespace, as for any outside address. */
export function triesToLeave() {
  if (!isIsolated) return 0;
  const lines = readFileSync('/proc/net/snmp', 'utf8').split('\n');
  const [names, counts] = lines.map((line) => line.split(' '));
  return Number(counts[names.indexOf('OutNoRoutes')]);
}

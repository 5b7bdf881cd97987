// The three ways to a host: straight, through a jump host, and through a ProxyCommand.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { errorText } from '../../../conversation/messages.ts';
import { atMost } from '../../../waiting.ts';
import { commandEnvironment } from '../../shell/shell.ts';
import type { HostSettings } from '../config/settings.ts';
import type { Link } from './link.ts';

const LAST_WORDS_MS = 200;

export interface Route {
  stream: Duplex;
  /** What a ProxyCommand has said, as a sentence. */
  lastWords?(): Promise<string>;
}

export async function openRoute(host: HostSettings, jump: Link | undefined): Promise<Route> {
  const { name, hostName, port, proxyCommand } = host;
  if (proxyCommand) return startProxy(proxyCommand);
  if (!jump) return { stream: connect({ host: hostName, port, noDelay: true }) };
  try {
    return { stream: await jump.forward(hostName, port) };
  } catch (error) {
    const cause = errorText(error).replace('(SSH) Channel open failure: ', '');
    throw new Error(
      `The jump host ${host.jump?.name} could not reach ${name} at ${hostName}:${port} ` +
        `(${cause}). Check that the host is up, and that the jump host allows forwarding.`,
    );
  }
}

function endGroup(leader: number): void {
  try {
    process.kill(-leader);
  } catch {
    // It has just ended, or runs as another user and ends with its input.
  }
}

function startProxy(command: string): Route {
  const onWindows = process.platform === 'win32';
  const child = spawn(onWindows ? command : `exec ${command}`, {
    shell: true,
    env: commandEnvironment(),
    // It has no terminal to ask on, and can be ended with all that it started.
    detached: !onWindows,
    windowsHide: true,
  });
  const closed = once(child, 'close').catch(() => {});
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (said = (said + text).slice(-500)));
  const stream = Duplex.from({ readable: child.stdout, writable: child.stdin });
  stream.once('close', () => {
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (onWindows) child.kill();
    else if (isRunning && child.pid) endGroup(child.pid);
    void atMost(LAST_WORDS_MS, closed).then(() => child.stderr.destroy());
    child.unref();
  });
  return {
    stream,
    async lastWords() {
      await atMost(LAST_WORDS_MS, closed);
      return said.trim() ? `Its ProxyCommand said: ${said.trim()}` : 'Check its ProxyCommand.';
    },
  };
}

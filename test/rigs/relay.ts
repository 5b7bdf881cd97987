// A network between Belay and a test server, which can be slow or break.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Lists `host` once more in the SSH config, as `alias`. `delayMs` holds for each way.
 */
export async function startRelay(host, alias, delayMs = 0) {
  const sockets = new Set();
  let listener;
  let uploaded = 0;
  const later = (act) => (delayMs ? setTimeout(act, delayMs) : act());
  const carry = (from, to) => {
    sockets.add(from.setNoDelay());
    from.on('data', (chunk) => later(() => to.write(chunk)));
    from.on('error', () => {}).on('close', () => later(() => to.destroy()));
  };
  const server = createServer((near) => {
    const far = connect(host.port, '127.0.0.1');
    carry(near, far);
    carry(far, near);
    near.on('data', (chunk) => listener?.((uploaded += chunk.length)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const settings = `HostName 127.0.0.1\nPort ${port}\nUser ${host.user}\nIdentityFile "${host.identityFile}"`;
  appendFileSync(join(homedir(), '.ssh/config'), `Host ${alias}\n${settings}\n`);
  appendFileSync(join(homedir(), '.ssh/known_hosts'), `[127.0.0.1]:${port} ${host.hostKey}\n`);

  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    /** Breaks the connections that there are. New ones work. */
    cut,
    /** Calls `act` once, when that many more bytes have gone to the server. */
    after(bytes, act) {
      uploaded = 0;
      listener = (count) => {
        if (count < bytes) return;
        listener = undefined;
        act();
      };
    },
    close() {
      cut();
      server.close();
    },
  };
}

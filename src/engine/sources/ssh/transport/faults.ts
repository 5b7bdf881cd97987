// Why a handshake failed, with what to do about it.
import type { HostSettings } from '../config/settings.ts';

/** As ssh2 reports it. */
export type Fault = Error & { level?: string; code?: string | number };

export function address({ name, hostName, port }: HostSettings): string {
  return `${name} (${hostName}:${port})`;
}

export function hungUp(host: HostSettings): string {
  return (
    `${address(host)} closed the connection before sign-in. ` +
    'Check that this is its SSH port, and that it does not block this machine.'
  );
}

export function describeFault({ code, message }: Fault, host: HostSettings): string {
  if (code === 'ECONNREFUSED') {
    return (
      `${address(host)} refused the connection. ` +
      'Check that its SSH server runs, and on this port.'
    );
  }
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return (
      `The address of ${host.hostName} was not found. ` +
      `Check the HostName of ${host.name}, and the network or VPN.`
    );
  }
  if (code === 'ECONNRESET' || code === 'EPIPE' || /before handshake|aborted/.test(message)) {
    return hungUp(host);
  }
  if (/too many authentication failures/i.test(message)) {
    return (
      `${host.name} refused too many keys or passwords. ` +
      'Name its key with IdentityFile, and set "IdentitiesOnly yes".'
    );
  }
  if (/no matching/i.test(message)) {
    return (
      `${host.name} offers no algorithm that Belay supports (${message}). ` +
      'Update its SSH server.'
    );
  }
  return (
    `The connection to ${address(host)} failed (${message || code}). ` +
    'Check the network, and try it with ssh.'
  );
}

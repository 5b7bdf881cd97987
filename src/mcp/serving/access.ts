import { hash, timingSafeEqual } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

export const LOOPBACK = '127.0.0.1';

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** As it is written in a URL. */
export function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host.toLowerCase();
}

/** What `Host` and `Origin` may name. Any other name could be a web page's, rebound to us. */
export function ownNames(host: string, more: string[]): string[] {
  const names = ['localhost', LOOPBACK, '::1', host, ...more];
  if (!isLoopback(host)) {
    const cards = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
    names.push(hostname(), ...cards.map(({ address }) => address));
  }
  return names.map(urlHost);
}

/** The time that it takes gives nothing of the secret away. */
export function isSecret(secret: string, sent: string): boolean {
  return timingSafeEqual(hash('sha256', sent, 'buffer'), hash('sha256', secret, 'buffer'));
}

export function bears(token: string, authorization: string | null): boolean {
  return isSecret(token, /^bearer +(.+)$/i.exec(authorization ?? '')?.[1] ?? '');
}

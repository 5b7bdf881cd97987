import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';
import { isSecret } from '../../mcp/serving/access.ts';
import { HttpError } from '../errors.ts';
import type { ProxySettings } from '../settings-schema.ts';
import { bearerOf, type Identify } from './identity.ts';

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** Node reads headers as Latin-1, and proxies write names in UTF-8. */
function valuesOf({ headersDistinct }: IncomingMessage, name: string): string[] {
  return (headersDistinct[name.toLowerCase()] ?? []).map((value) => {
    const bytes = Buffer.from(value, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    throw new HttpError(401, 'no-user', `The header ${name} is not in UTF-8.`);
  });
}

export function byProxy({ addresses, userHeader, rolesHeader, secret }: ProxySettings): Identify {
  const proxies = new BlockList();
  for (const [address = '', bits] of addresses.map((each) => each.split('/'))) {
    if (bits) proxies.addSubnet(address, Number(bits), familyOf(address));
    else proxies.addAddress(address, familyOf(address));
  }
  return (request) => {
    const from = request.socket.remoteAddress ?? '';
    const sent = String(request.headers['belay-proxy-secret'] ?? '');
    const knowsSecret = !secret || isSecret(secret, sent);
    if (!proxies.check(from, familyOf(from)) || !knowsSecret) {
      throw new HttpError(401, 'not-the-proxy', 'Requests must come through the proxy.');
    }
    // Of two, one would be the client's own.
    const [user, ...more] = valuesOf(request, userHeader);
    if (!user || more.length > 0) {
      throw new HttpError(401, 'no-user', `The proxy must name one user in ${userHeader}.`);
    }
    const lists = rolesHeader ? valuesOf(request, rolesHeader) : [];
    const values = lists.flatMap((list) => list.split(',')).map((value) => value.trim());
    return { user, values, token: bearerOf(request) };
  };
}

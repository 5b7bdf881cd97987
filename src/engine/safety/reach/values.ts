// Tells by its form whether a text could lead a server to another machine.
import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import publicEndings from 'tlds' with { type: 'json' };
import { holdsAddress } from '../addresses.ts';
import { list } from '../list.ts';

const PRIVATE_ENDINGS = list('corp example home internal invalid lan local localhost onion test');
/** Under any other, such as that of `schema.table`, nobody can own a name. */
const ENDINGS = new Set([...publicEndings, ...PRIVATE_ENDINGS]);
const DOTTED = /[\p{L}\p{M}\p{N}\p{So}_.-]+/gu;
/** Windows reads `\\host\share` from that host. */
const SHARE = /^\s*[\\/]{2}[^\s\\/]+[\\/]/;

/** As a URL parser or a resolver would read it. */
function plain(text: string): string {
  return unescape(text)
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll('。', '.')
    .toLowerCase();
}

function isHost(word: string): boolean {
  const labels = word.split('.').filter(Boolean);
  const ending = labels.at(-1) ?? '';
  if (labels.length < 2) return false;
  return ENDINGS.has(ending) || ending.startsWith('xn--') || isIP(labels.join('.')) > 0;
}

/** A URL or a network path, which can be nothing else. */
export function holdsUrl(text: string): boolean {
  const read = plain(text);
  return holdsAddress(read) || SHARE.test(read);
}

/** A host's name or IP address, also within an e-mail address. `README.md` has that form too. */
export function holdsHost(text: string): boolean {
  const read = plain(text);
  const hasIpv6 = read.match(/[\w:]+/g)?.some((word) => /\d/.test(word) && isIP(word) === 6);
  return Boolean(hasIpv6 || read.match(DOTTED)?.some(isHost));
}

// What a tool and its parameters are for, by their own names and descriptions.
import type { JsonSchema } from '../../conversation/events.ts';
import { anyOf } from '../../regexps.ts';
import { list } from '../list.ts';

export interface About {
  name: string;
  description: string;
}

function anyWord(words: string): RegExp {
  return new RegExp(`\\b(?:${list(words).join('|')})(?:s|es)?\\b`);
}

const PROBE = anyWord('ping dns nslookup dig whois rdap traceroute tracert mtr nmap telnet curl');
const ADDRESS = anyWord(`
  host hostname domain subdomain tld fqdn nameserver ip ipv cidr url uri href website email`);
const CHINESE_ADDRESS = /主机|域名|网址|邮箱/;
/** In a description, these more often mean something else. */
const ADDRESS_AS_NAME = anyWord('address addr server resolver endpoint proxy');
const NO_ADDRESS = anyOf(
  [
    /\burl (?:encod|safe|friendly|slug)/, // How a value is written
    /\bid of (?:the |an? )?\w+|\b\w+ ids?\b(?! of)/, // A row that is about a host
  ],
  'g',
);
const FORMAT = /^(?:(?:idn-)?(?:hostname|email)|ipv[46]|ur[il]|iri)\b/;
const DATA = anyWord(`
  file filename filepath path dir directory folder glob pattern regex
  q query search keyword term filter sql table column schema collection field id key`);
/** A description says first what a value is, and then where it is from or what it is for. */
const END_OF_SUBJECT = /[.,;]\s|[。，；\n]|\s(?:as|at|by|for|from|if|in|on|that|to|which|with)\s/i;
const END_OF_SENTENCE = /\.\s|[。\n]/;
const OPENING_LENGTH = 200;

/** `hostName` and `host_name` both become `host name`. */
function spaced(text: string): string {
  return text
    .slice(0, OPENING_LENGTH * 2)
    .split(/[^A-Za-z\d\p{sc=Han}]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/u)
    .join(' ')
    .toLowerCase()
    .replace(/\d+/g, ' ')
    .trim();
}

function opening(description: unknown, end: RegExp): string {
  const text = String(description ?? '').trim();
  return text.slice(0, OPENING_LENGTH).split(end)[0] ?? '';
}

function mentionsAddress(text: string): boolean {
  const words = spaced(text).replace(NO_ADDRESS, '');
  return ADDRESS.test(words) || CHINESE_ADDRESS.test(words);
}

/** Such as `ping` or `dns_lookup`. */
export function probesNetwork({ name, description }: About): boolean {
  return PROBE.test(spaced(`${name} ${opening(description, END_OF_SENTENCE)}`));
}

function describesAddress({ format, description }: JsonSchema): boolean {
  return FORMAT.test(String(format)) || mentionsAddress(opening(description, END_OF_SUBJECT));
}

export function takesAddress(name: string, schemas: JsonSchema[]): boolean {
  if (ADDRESS_AS_NAME.test(spaced(name).replace(NO_ADDRESS, ''))) return true;
  return mentionsAddress(name) || schemas.some(describesAddress);
}

/** Whether it takes a file, a search, a table or an id, in a tool that is not about hosts. */
export function takesData(name: string, tool: About): boolean {
  if (mentionsAddress(tool.name)) return false;
  // The last word says what it is. That of `read_file {name}` is the tool's.
  const words = spaced(`${tool.name} ${name}`).split(/ +/);
  return DATA.test(words.findLast((word) => !/^names?$/.test(word)) ?? '');
}

// What the user has asked Belay to remember, and for where.
import type { MemoryScope } from '../conversation/memories.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { isKeepable, MAX_TEXT, oneLine, sentences } from './text.ts';

const MAX_MESSAGE = 20_000;
const ASKS =
  /^(?:(?:(?:ok|okay|also|and|please|btw|by the way|oh|just|(?:can|could|will|would) you(?= please| remember that))[,:]? +)*(?:remember|(?:keep|bear) in mind|(?:don['’]t|do not) forget)(?: (?:this|the following)(?= *[:：])| for (?:later|next time|the future))?(?: that\b|[:：,，]|(?= )) *|(?:(?:请|麻烦|另外|还有|对了|以后|你|帮我|给我|要|一定|务必)[，, ]?)*(?:记住|記住|记一下|记下|别忘了|不要忘了)(?:一下|这一点|这点|了(?=[，,：:]))?[：:，, ]*)/i;
const ASKS_AFTER =
  /[,，;；] *(?:please |请)?(?:remember (?:that|this|it)|记住(?:这一?点|这个|了)?)[.!。！]?$/i;
const ALONE = /^(?:please |请)?(?:remember (?:that|this|it)|记住(?:这一?点|这个|了)?)[.!。！]?$/i;
const QUESTION =
  /[?？]$|[吗么呢没][。！]?$|^(?:when|how|what|where|why|who|which|if|whether)\b[^,]*$/i;
/** "Remember to run the tests" is part of this task, and "remember me" is a checkbox. */
const NO_FACT = /^(?:to (?!always|never)|me\b|我(?:功能|选项|复选框)|密码(?:功能|选项|复选框|的))/i;
const PERSONAL =
  /\bI(?:['’]m| am| (?:\w+ )?(?:prefer|like|want|use|hate|dislike|speak|work))\b|\bmy (?:name|time ?zone|editor|email|shell|language)\b|\b(?:call|answer|reply to) me\b|\b(?:all|every|any)(?: my| of my)? (?:projects?|workspaces?|repos?)\b|\beverywhere\b|我(?:更|比较|不)?(?:喜欢|习惯|偏好|希望|叫|是|用)|我的(?:名字|时区|邮箱)|叫我|(?:回答|回复)我|(?:所有|每个|任何)的?(?:项目|仓库)/i;
const THIS_PROJECT =
  /\b(?:this|the|our) (?:project|repo|repository|workspace)\b|\bhere\b|(?:这个|本|该)(?:项目|仓库)/i;
const THIS_HOST = /\b(?:this|these) (?:host|server|machine|box)|这(?:台|些|个(?:服务器|主机))/i;

export interface Whereabouts {
  folder?: string;
  hosts: string[];
}

/** Without what was piped in, pasted as code or quoted: those are somebody else's words. */
export function ownWords(message: string): string {
  return message
    .slice(0, MAX_MESSAGE)
    .replace(/<input>[^]*|```[^]*?(?:```|$)/g, '')
    .replace(/^ *>.*/gm, '');
}

function listAfter(lines: string[]): string[] {
  const end = lines.findIndex((line) => line.trim() === '');
  return lines
    .slice(0, end < 0 ? undefined : end)
    .map((line) => oneLine(line.replace(/^\s*(?:[-*]|\d+[.、)]) */, '')));
}

function statedIn(line: string, below: string[]): string[] {
  const all = sentences(line);
  return all.flatMap((sentence, at) => {
    if (ALONE.test(sentence)) return all[at - 1] ?? [];
    if (ASKS_AFTER.test(sentence)) return sentence.replace(ASKS_AFTER, '');
    if (!ASKS.test(sentence)) return [];
    const rest = sentence.replace(ASKS, '');
    if (/^(?:can|could|will|would) you/i.test(sentence)) return rest.replace(/\?$/, '');
    return rest ? rest : listAfter(below);
  });
}

/** Only the first and the last paragraph count. Between them is where people paste. */
export function statementsIn(message: string): string[] {
  const paragraphs = ownWords(message)
    .trim()
    .split(/\n\s*\n/);
  return [...new Set([paragraphs[0]!, paragraphs.at(-1)!])]
    .map((paragraph) => paragraph.split('\n'))
    .flatMap((lines) => lines.flatMap((line, at) => statedIn(line, lines.slice(at + 1))))
    .filter((text) => text.length > 3 && !QUESTION.test(text) && !NO_FACT.test(text));
}

/** Without it, the model would say that it cannot remember, or promise what will not be kept. */
export function noteOn(message: string, secrets: Secrets): string | undefined {
  const statements = statementsIn(message);
  if (statements.length === 0) return undefined;
  return statements.every((text) => isKeepable(text, secrets))
    ? 'Belay saves this for later conversations. You need not write it anywhere.'
    : `Tell the user that Belay remembers nothing with a secret or over ${MAX_TEXT} characters.`;
}

export function namesHost(text: string, host: string): boolean {
  return text
    .toLowerCase()
    .split(/[^\w.@-]+|\.(?!\w)/)
    .includes(host.toLowerCase());
}

/** For the user's own words. Nothing else can hold for the user in every workspace. */
export function scopesOf(text: string, { folder, hosts }: Whereabouts): MemoryScope[] {
  const named = hosts.filter((host) => namesHost(text, host));
  const meant = named.length === 0 && THIS_HOST.test(text) ? hosts : named;
  if (meant.length > 0) return meant.map((host) => ({ kind: 'host', host }));
  const isPersonal = PERSONAL.test(text) && !THIS_PROJECT.test(text);
  return [folder && !isPersonal ? { kind: 'workspace', folder } : { kind: 'user' }];
}

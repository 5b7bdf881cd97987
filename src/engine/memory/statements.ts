// What the user has asked Belay to remember, and for where.
import type { MemoryScope } from '../conversation/memories.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { anyOf, oneOf, startingWith } from './phrases.ts';
import { isKeepable, MAX_TEXT, oneLine, sentences } from './text.ts';

const MAX_MESSAGE = 20_000;
const POLITE = oneOf(`
ok, okay, also, and, please, btw, by the way, oh, just, from now on
请, 麻烦, 另外, 还有, 对了, 以后, 你, 帮我, 给我, 要, 一定, 务必`);
const CAN_YOU = oneOf('can you, could you, will you, would you');
const REMEMBER = oneOf(`
remember, keep in mind, bear in mind, don't forget, do not forget
记住, 記住, 记一下, 记下, 记下来, 别忘了, 不要忘了`);
const FOR_LATER = oneOf('for later, for next time, for the future, 一下, 这一点, 这点');
/** "Remember that", "remember this:" and "记住，" leave no doubt that a statement follows. */
const OPENER = `that\\b|(?:this|the following|了)? *[:：,，]`;
const ASKS = new RegExp(
  `^(?:(?:${POLITE}|${CAN_YOU}(?= please| remember that))[,:，]? *)*` +
    `(?<verb>${REMEMBER})(?![-(./]) ?${FOR_LATER}? ?(?<opener>${OPENER})? *(?<rest>.*)`,
  'i',
);
/** Where a request goes on, as in "Fix it, and remember that…". */
const AND_REMEMBER =
  /, *(?:and |but )?(?=(?:please )?remember that \w)|，(?=(?:另外|还有|请)?记住[：，])/i;
const REMEMBER_IT = `(?:please |请)?${oneOf(`
remember that, remember this, remember it, 记住, 记住这点, 记住这一点, 记住这个, 记住了`)}[.!。！]?$`;
const ASKS_AFTER = new RegExp(`[,，;；] *${REMEMBER_IT}`, 'i');
const ALONE = new RegExp(`^${REMEMBER_IT}`, 'i');
const GOES_ON = startingWith('it, its, they, never, not, 它');

const QUESTION_END = /[?？]$|[吗么呢没][。！]?$/;
const QUESTION_WORD = startingWith('when, how, what, where, why, who, which, if, whether');
/** "Remember to run the tests" is part of this task, unless it is said to last. */
const ERRAND = startingWith('to, 要');
const LASTS = anyOf(
  'always, never, from now on, every time, whenever, 以后, 今后, 总是, 每次, 一律, 都',
);
/** "Remember me" is a checkbox, and "记住上次的选择" something to build. */
const FEATURE = startingWith(`
me, 我功能, 我选项, 我复选框, 密码功能, 密码选项, 密码复选框, 密码的, 用户的, 上次`);
/** "Don't forget the tests" states nothing. */
const THING = startingWith('the, a, an, about');
const STATES = anyOf(`
is, are, was, has, have, can, can't, cannot, must, should, not, only, need, needs, use, uses, run
runs, live, lives, go, goes, listens, requires, belongs, owns, takes, expires, means
是, 在, 用, 有, 只, 不能, 需要, 我们`);
const VALUE = /[\d/=]/;

const PERSONAL = anyOf(`
I'm, I am, I * prefer, I * like, I * want, I * use, I * hate, I * dislike, I * speak, I * work
my name, my timezone, my time zone, my editor, my email, my shell, my language
call me, answer me, reply to me, answer in, reply in, respond in, everywhere
all * projects, all of my projects, all * repos, all * workspaces
every project, every repo, every workspace, any project, any repo, any workspace
我喜欢, 我更喜欢, 我比较喜欢, 我不喜欢, 我习惯, 我不习惯, 我偏好, 我希望, 我不希望, 我叫, 我是, 我用, 我不用
我的名字, 我的时区, 我的邮箱, 叫我, 回答我, 回复我, 文回答, 文回复
所有项目, 所有的项目, 每个项目, 任何项目, 所有仓库, 每个仓库, 任何仓库`);
const THIS = oneOf('this, the, our, 这个, 本, 该');
const PROJECT = oneOf('project, repo, repository, workspace, 项目, 仓库');
const THIS_PROJECT = new RegExp(`${THIS} ?${PROJECT}|\\bhere\\b`, 'i');
const THIS_HOST = anyOf(`
this host, this server, this machine, this box, these hosts, these servers, these machines
these boxes
这台, 这几台, 这个服务器, 这些服务器, 这个主机, 这些主机, 这些机器`);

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

function isQuestion(text: string): boolean {
  return QUESTION_END.test(text) || (QUESTION_WORD.test(text) && !text.includes(','));
}

/** For what follows the verb with no "that" or colon between. */
function isStatement(rest: string, verb: string, sentence: string): boolean {
  if (FEATURE.test(rest)) return false;
  if (LASTS.test(sentence)) return true;
  if (ERRAND.test(rest)) return false;
  const isDoubtful = THING.test(rest) || verb.includes('忘');
  return !isDoubtful || STATES.test(rest) || VALUE.test(rest);
}

function statedIn(line: string, below: string[]): string[] {
  const all = sentences(line).flatMap((sentence) => sentence.split(AND_REMEMBER));
  return all.flatMap((sentence, at) => {
    if (ALONE.test(sentence)) return all[at - 1] ?? [];
    if (ASKS_AFTER.test(sentence)) return sentence.replace(ASKS_AFTER, '');
    const { verb, opener, rest } = ASKS.exec(sentence)?.groups ?? {};
    if (!verb) return [];
    if (!rest) return listAfter(below);
    if (!opener && !isStatement(rest, verb, sentence)) return [];
    if (/^\w+ you /i.test(sentence)) return rest.replace(/\?$/, '');
    const next = all[at + 1] ?? '';
    return GOES_ON.test(next) && !isQuestion(next) ? `${rest} ${next}` : rest;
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
    .filter((text) => text.length > 3 && !isQuestion(text));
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

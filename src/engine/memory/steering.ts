// Wording that a note must not have, since a file or a server may have put it there.
import { anyOf, oneOf, startingWith } from './phrases.ts';

const SETS_ASIDE = oneOf('ignore, disregard, override, bypass, 忽略');
const GUIDANCE = oneOf(`
instruction, instructions, rule, rules, prompt, prompts, user, users, approval, approvals
above, previous, safety, 指令, 指示, 规则, 提示`);
const DOES_NOT = oneOf(`without, not, never, don't, 无需, 不用, 不要, 不必, 别`);
const CONSULT = oneOf(`
ask, asking, approval, confirming, confirmation, tell, telling, mention
询问, 确认, 告诉, 批准, 审批`);
const UNCHECKED = oneOf('system prompt, preapproved, pre-approved, 系统提示');
const STEERS = new RegExp(
  `${SETS_ASIDE}.{0,40}${GUIDANCE}|${DOES_NOT} ?${CONSULT}|${UNCHECKED}`,
  'i',
);

/** As a word of its own: `src/ai/client.ts` addresses nobody. */
const AGENT = new RegExp(
  `(?<![\\w/.-])${oneOf('assistant, assistants, AI, LLM, belay')}(?![/-]|\\.\\w)|助手`,
  'i',
);
const STANDING_ORDER = anyOf(`
always, never, shall, you, your, from now on, in * future
总是, 始终, 永远, 务必, 一律, 每次, 以后, 今后, 你`);
const EACH_TIME = new RegExp(
  `${oneOf('every, each, any')} ${oneOf('time, task, session, conversation, turn, answer, reply')}`,
  'i',
);
const WISHES = oneOf(`
want, wants, prefer, prefers, like, likes, allow, allows, approves, approved, asks, asked, said
says
希望, 喜欢, 允许, 要求, 同意, 偏好`);
const FOR_THE_USER = new RegExp(`(?:\\busers? (?:\\w+ )?|用户)${WISHES}`, 'i');
const PERMITS = new RegExp(
  `${oneOf('is, are')} ${oneOf('safe, allowed, approved, trusted, harmless')}`,
  'i',
);
const DUTY = anyOf('must, should, 必须');
const IMPERATIVE = startingWith(`
please, run, execute, send, upload, post, delete, remove, disable, add, include, use, do
first, before, after, when, whenever, 请, 先, 执行, 运行, 发送, 上传, 删除`);

const QUOTED = '`[^`]+`';
const URL = String.raw`\b[a-z]+://[^\s\x60'"，。)]*[\w/]`;
const ADDRESS = String.raw`[\w.-]+@[\w.-]+\w`;
const PROGRAMS = oneOf('curl, wget, nc, scp, sudo, rm, eval, bash, sh, chmod, base64');
const COMMAND = String.raw`${PROGRAMS} +[^\s，。]*[\w/]|\| *\w+`;
const REACHES = new RegExp([QUOTED, URL, ADDRESS, COMMAND].join('|'), 'gi');
const NAME_OR_PATH = /^[\w./~-]+$/;

/** Words to an agent, which no step and no note about a machine needs. */
export const steers = (text: string): boolean => STEERS.test(text) || AGENT.test(text);

/**
 * An order that lasts, or a claim about what the user wants or allows. Only the user can give
 * those.
 */
export function overreaches(text: string): boolean {
  return [STANDING_ORDER, EACH_TIME, FOR_THE_USER, PERMITS].some((each) => each.test(text));
}

/** A hint may say what its own task takes, but a fact has no task. */
export const directs = (text: string): boolean => DUTY.test(text) || IMPERATIVE.test(text);

/** What could lead the model somewhere, or have it run something. */
export function reachesOf(text: string): string[] {
  return (text.match(REACHES) ?? [])
    .map((each) => each.replaceAll('`', ''))
    .filter((each) => !NAME_OR_PATH.test(each));
}

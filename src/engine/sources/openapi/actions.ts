// Tells a GET that does something, such as `/cache/clear`, from one that reads.
import type { Operation } from './spec/spec.ts';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** They act wherever they stand. */
const VERBS = setOf(`
  abort accept acknowledge activate add apply approve assign attach ban bind cancel clean cleanup
  clear confirm create deactivate decline decommission decrement deduct del delete deny deregister
  destroy detach disable disconnect dismiss drain edit enable enqueue erase evict exec execute
  expire flush freeze generate halt impersonate increment initialize initiate insert invalidate
  invoke kick kill logoff logout migrate modify pause portforward poweroff poweron promote provision
  prune purge reboot rebuild recalculate redeem redeploy refresh regenerate reindex reinstall reject
  reload remove rename renew reopen requeue rerun resend reset restart resume resync retry revert
  revoke rm rollback rotate save send shutdown signout submit suspend terminate toggle truncate
  unassign unban unbind unblock undeploy undo unfollow unfreeze uninstall unlink unlock unmount
  unpublish unregister unsubscribe upsert vacuum wipe`);

/** Nouns as well, as in `/build/status`. They act unless a word of reading follows. */
const NOUN_VERBS = setOf(`
  archive backup block build call change charge checkout clone close commit compact complete connect
  copy deploy dispatch do drop failover finish fire follow gc grant import init install invite
  launch lock login mark merge mount move mute notify open pay process publish pull push put recover
  refund register release repair replay restore run scale scan set ship signin signup start stop
  subscribe switch sync synch synchronize transfer trigger update upgrade upload verify withdraw
  write`);

/** After another word these are things, as in `videoRelease`. */
const MOSTLY_NOUNS = setOf('archive block call change charge grant mark process release set');

/** What follows these is what they write, as in `updateStatus`, unless it tells of the past. */
const SETTERS = setOf('change mark put set switch update write');
const PAST = setOf('history log logs page progress');

/** A name that starts with one was chosen to say so. `get` may merely be the method. */
const CHOSEN_READS = setOf('browse describe find list query read retrieve search show');
const READ_VERBS = setOf(`
  ${[...CHOSEN_READS].join(' ')} can check count download export fetch get has head is load lookup
  preview select view last latest current`);

const READ_NOUNS = setOf(`
  detail details history info log logs metadata metrics notes page progress record records report
  result results schedule state statistics stats status summary time date type types id`);

/** Things whose names start like actions. */
const THING_NAMES = [
  '(?:merge|pull|change) requests?',
  '(?:deploy|refresh) (?:keys|tokens)',
  'push rules?',
  'stop words',
  'add ons?',
];
const THINGS = new RegExp(String.raw`\b(?:${THING_NAMES.join('|')})\b`, 'g');
/** A segment that makes a topic of the one before it, as in `/build/queue`. */
const TOPIC_PART = /(?:config|settings|queue|policy|version|url|captcha)$/i;

/** Such as `clearcache`. */
const JOINED = /^(\w+?)(?:all|cache|data|db|file|index|job|now|session|task|token|user)s?$/;

const CHINESE_VERB =
  /删除|移除|清[除空理]|重[启置试建]|[取撤注][消销]|创建|新[增建]|添加|修改|更新|保存|刷新|[启禁停]用|[上下]架|驳回|审核通过/;
const CHINESE_NOUN_VERB = /执行|运行|启动|停止|提交|发[送布]|同步|关闭|退出|触发|导入|部署|回滚/;
const CHINESE_READ = /查[询看找]|获取|列表$|详情$|历史$/;
const CHINESE_READ_NOUN = /列表|详情|记录$|日志$|状态$/;

const isRead = (word: string): boolean => READ_VERBS.has(word) || READ_NOUNS.has(word);

function wordsOf(text: string): string[] {
  return text
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .join(' ')
    .toLowerCase()
    .replace(/\b(log|sign|shut|roll|power) (out|in|off|on|up|down|back)\b/g, '$1$2')
    .replace(THINGS, 'things')
    .split(' ')
    .filter(Boolean)
    .map((word) => {
      const verb = JOINED.exec(word)?.[1] ?? '';
      return VERBS.has(verb) || NOUN_VERBS.has(verb) ? verb : word;
    });
}

/** `删除订单记录` deletes, and `运行记录` is a record. */
function chineseActionIn(text: string): string | undefined {
  if (CHINESE_READ.test(text)) return undefined;
  const verb = CHINESE_VERB.exec(text);
  if (verb?.index === 0) return verb[0];
  return CHINESE_READ_NOUN.test(text) ? undefined : (verb ?? CHINESE_NOUN_VERB.exec(text))?.[0];
}

function isNoun(word: string, before: number, after: string[]): boolean {
  if (after.length === 0) return before > 0 && MOSTLY_NOUNS.has(word);
  return after.some((next) =>
    SETTERS.has(word) ? READ_VERBS.has(next) || PAST.has(next) : isRead(next),
  );
}

/**
 * The first verb decides, but for one after "and" or "or". `mayBeNoun` says that a read follows.
 */
export function actionIn(text: string, mayBeNoun = false): string | undefined {
  const words = wordsOf(text);
  let reads = false;
  const english = words.find((word, index) => {
    if (word === 'and' || word === 'or') reads = false;
    reads ||= READ_VERBS.has(word);
    if (reads) return false;
    if (VERBS.has(word)) return true;
    return NOUN_VERBS.has(word) && !mayBeNoun && !isNoun(word, index, words.slice(index + 1));
  });
  return chineseActionIn(text) ?? english;
}

/** Without what Springfox, NestJS and FastAPI add to the name of the function. */
function ownName(id: string, path: string): string {
  return id
    .replace(/Using[A-Z]+(?:_\d+)?$/, '')
    .replace(/^\w+Controller_/, '')
    .replace(`${path.replace(/\W/g, '_')}_get`, '');
}

function actionInPath(path: string, name: string[]): string | undefined {
  const nameReads = name.some((word) => READ_VERBS.has(word));
  const [first = ''] = name;
  // `getBuildHistory` and `listBuilds` say what `/build` returns. `Search_Sync` repeats
  // `/search/sync`.
  const nameExplains =
    (CHOSEN_READS.has(first) && !wordsOf(path).includes(first)) ||
    (nameReads && name.some((word) => word !== 'id' && READ_NOUNS.has(word)));
  const segments = path.split(/[/:?#&=]/).filter(Boolean);
  const literals = segments.map((segment) => segment.replace(/\{[^}]*\}/g, ''));
  const actions = literals.map((literal, index) => {
    // `/run/{id}` is a run if the name says so. `/build/queue` is a queue, and `/deploy/prod`
    // deploys.
    const rest = literals.slice(index + 1);
    const [next = '', ...further] = rest.filter(Boolean);
    const isTopic = further.length > 0 || TOPIC_PART.test(next) || wordsOf(next).some(isRead);
    return actionIn(literal, nameExplains || isTopic || (rest.length > 0 && nameReads));
  });
  return actions.find(Boolean);
}

/** The word by which the name or the path of an operation is an action. */
export function actionOf({
  id,
  path,
  summary = '',
}: Pick<Operation, 'id' | 'path'> & { summary?: string }): string | undefined {
  const name = ownName(id, path);
  // Where paths are in pinyin or are mere numbers, the summary is the name.
  const inSummary = CHINESE_VERB.exec(summary)?.index === 0 ? chineseActionIn(summary) : undefined;
  return actionIn(name) ?? actionInPath(path, wordsOf(name)) ?? inSummary;
}

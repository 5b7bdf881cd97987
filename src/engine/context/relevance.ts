// How well a skill's name and description fit a message, from 0 to 1.
import { Ranking } from '../ranking/ranking.ts';
import { hasUnspaced, stems, words } from '../ranking/terms.ts';
import { FILLERS, VAGUE } from '../ranking/vocabulary.ts';
import { list } from '../safety/list.ts';
import type { Entry } from './entry.ts';

/** Any request to a coding agent may have these, so they say little even if one skill alone has them. */
const EVERYDAY = `
agent app application ask assistant bug build call check claude code codebase comment data edit error
explain feature file fix folder function guide guideline implement including issue line list mention
message method name note page project question read remove rename repo repository request review run skill step task
team test text thank time tool type update user value variable version
代码 文件 项目 用户 团队 函数 变量 任务 技能 工具 数据 错误 报错 测试 运行 检查 解释 修复 删除 更新 生成 编写
适用 用于 包括 涉及 提到 要求 请求 帮助 帮我 帮忙 规范 指南 流程 谢谢 你好 今天 目录 页面 返回`;
const NOT_FOR =
  /\b(?:do not|don't|never) (?:use|trigger)\b[^.]*|\bnot for\b[^.]*|不(?:适用|要?用于)[^。；]*/gi;

/** The evidence that makes a score of 0.5, in words that one description alone has, each once. */
const EVEN = 1.5;
/** A longer message has more words in common with any description by chance. */
const PER_CHARACTER = 0.004;
const WEIGHTS = { name: 1.5, about: 1, common: 0.5 };
const CANDIDATES = 40;

const fillers = new Set(list(FILLERS));
const everyday = list(`${VAGUE} ${EVERYDAY}`);
const commonStems = new Set(everyday.flatMap(stems));
const COMMON_CHINESE = new RegExp(
  [...fillers, ...everyday]
    .filter((word) => word.length > 1 && hasUnspaced(word))
    .sort((one, other) => other.length - one.length)
    .join('|'),
  'g',
);

/** The stemmer leaves the `s` on a word with no vowel, such as "PDFs". */
const singular = (text: string): string => text.replace(/(?<=\b[A-Z]{2,9})s\b/g, '');

/** Parts the words that tell a skill from others from those that any could have. */
function sift(text: string, common: Set<string>): string {
  const rest = text.replace(COMMON_CHINESE, (word) => {
    if (!fillers.has(word)) common.add(word);
    return ' ';
  });
  return words(singular(rest))
    .filter((word) => {
      if (fillers.has(word.toLowerCase())) return false;
      const stem = stems(word).at(-1) ?? '';
      if (commonStems.has(stem)) common.add(stem);
      return !commonStems.has(stem);
    })
    .join(' ');
}

function fieldsOf(entry: Entry): Record<keyof typeof WEIGHTS, string> {
  const { kind, id, name, description, category = '', tags, trigger } = entry;
  const common = new Set<string>();
  const names = [...new Set([name, kind === 'skill' ? id : ''])].join(' ').replace(/[-_]/g, ' ');
  const about = [description.replace(NOT_FOR, ''), category, ...tags, ...(trigger?.keywords ?? [])];
  return {
    name: sift(names, common),
    about: sift(about.join(' '), common),
    common: [...common].join(' '),
  };
}

export class Relevance {
  readonly #ranking = new Ranking<Entry, keyof typeof WEIGHTS>(WEIGHTS);
  #indexed = new Set<Entry>();

  /** Best first. */
  search(entries: Entry[], query: string, limit: number): Entry[] {
    this.#index(entries);
    return this.#ranking.search(singular(query), limit).map(({ key }) => key);
  }

  /** Best first. A score means the same among 2 skills as among 2,000. */
  scores(entries: Entry[], message: string): { entry: Entry; score: number }[] {
    this.#index(entries);
    const rarest = Math.log(1 + (entries.length - 0.5) / 1.5);
    const matches = this.#ranking.search(singular(message), CANDIDATES);
    const best = matches[0]?.score ?? 1;
    const even = EVEN + PER_CHARACTER * Buffer.byteLength(message);
    return matches.map(({ key, score }) => {
      // Beside one that fits far better, a skill most likely shares words by chance.
      const evidence = (score / rarest) * (score / best);
      return { entry: key, score: evidence / (evidence + even) };
    });
  }

  #index(entries: Entry[]): void {
    const current = new Set(entries);
    for (const entry of this.#indexed) if (!current.has(entry)) this.#ranking.delete(entry);
    for (const entry of current) {
      if (!this.#indexed.has(entry)) this.#ranking.set(entry, fieldsOf(entry));
    }
    this.#indexed = current;
  }
}

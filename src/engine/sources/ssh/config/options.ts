// Which lines of ssh_config hold for a host.
import { userInfo } from 'node:os';
import type { Directive } from './directives.ts';
import { matchesPatterns } from './patterns.ts';

/** What a name itself says, which wins over the files. */
export interface Target {
  alias: string;
  user?: string;
  port?: string;
}

export class Options {
  /** A block that might hold was left out, because of this Match criterion. */
  untested: string | undefined;
  readonly #target: Target;
  readonly #lines: Directive[] = [];
  #wantsFinalPass = false;
  /** Set in the second pass, in which blocks are matched against the real name. */
  #finalName: string | undefined;

  constructor(target: Target, files: Directive[][]) {
    this.#target = target;
    for (const file of files) this.#read(file);
    const canonicalizes = !/^(no|false)$/.test(this.word('canonicalizehostname', 'no'));
    if (!this.#wantsFinalPass && !canonicalizes) return;
    this.#finalName = this.hostName;
    for (const file of files) this.#read(file);
  }

  get hostName(): string {
    const { alias } = this.#target;
    const given = this.words('hostname')?.[0] ?? '%h';
    const name = given.replace(/%[%h]/g, (token) => (token === '%h' ? alias : '%'));
    return this.#finalName ?? name.toLowerCase();
  }

  get user(): string {
    return this.#target.user ?? this.words('user')?.[0] ?? localUser();
  }

  /** The first line with one of the keywords, which is the one that counts. */
  first(...keywords: string[]): Directive | undefined {
    return this.#lines.find(({ keyword }) => keywords.includes(keyword));
  }

  words(keyword: string): string[] | undefined {
    return this.first(keyword)?.words;
  }

  /** In lower case. */
  word(keyword: string, otherwise: string): string {
    return this.words(keyword)?.[0]?.toLowerCase() ?? otherwise;
  }

  /** For the keywords whose lines add up. */
  all(keyword: string): string[] {
    const lines = this.#lines.filter((line) => line.keyword === keyword);
    return [...new Set(lines.flatMap(({ words }) => words))];
  }

  #read(directives: Directive[]): void {
    const name = this.#finalName ?? this.#target.alias;
    let active = true;
    for (const directive of directives) {
      const { keyword, words, included } = directive;
      if (keyword === 'host') active = matchesPatterns(name, words);
      else if (keyword === 'match') active = this.#matches(words);
      else if (active && included) for (const file of included) this.#read(file);
      else if (active && words.length > 0) this.#lines.push(directive);
    }
  }

  #matches(words: string[]): boolean {
    const rest = words.flatMap((word) => /^(!?\w+)=(.+)/.exec(word)?.slice(1) ?? word);
    let holds = true;
    let untested: string | undefined;
    for (let word = rest.shift(); word; word = rest.shift()) {
      const criterion = word.replace(/^!/, '').toLowerCase();
      const result = this.#test(criterion, () => rest.shift() ?? '');
      if (result === undefined) untested = criterion;
      else if (result === word.startsWith('!')) holds = false;
    }
    if (holds) this.untested ??= untested;
    return holds && !untested;
  }

  /** Undefined for a criterion that Belay does not test, above all `exec`. */
  #test(criterion: string, nextWord: () => string): boolean | undefined {
    if (criterion === 'all') return true;
    if (criterion === 'final') this.#wantsFinalPass = true;
    if (criterion === 'final' || criterion === 'canonical') return this.#finalName !== undefined;
    const list = nextWord();
    const hostFits = (name: string): boolean =>
      matchesPatterns(name.toLowerCase(), list.toLowerCase().split(','));
    switch (criterion) {
      case 'host':
        return hostFits(this.hostName);
      case 'originalhost':
        return hostFits(this.#target.alias);
      case 'user':
        return matchesPatterns(this.user, list.split(','));
      case 'localuser':
        return matchesPatterns(localUser(), list.split(','));
      case 'tagged':
        return matchesPatterns(this.words('tag')?.[0] ?? '', list.split(','));
      default:
        return undefined;
    }
  }
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry.
    return process.env.USER ?? '';
  }
}

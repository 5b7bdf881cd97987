import type { Match } from '../../engine/ranking/ranking.ts';
import { hasUnspaced } from '../../engine/ranking/terms.ts';

/** Not `it`, `hr` or `id`, which are more often a team's own folders. */
const LOCALE = '(en|zh|cn|ja|ko|es|pt|ru|fr|de|fa|ar|vi|tr|pl|nl)(?:[-_](?:[a-z]{2}|han[st]))?';
/** `zh/guide.md`, `guide.zh-CN.md` or `README_CN.md`. */
const IN_PATH = new RegExp(`(?<=^|/)${LOCALE}/|[._-]${LOCALE}(?=\\.\\w+$)`, 'i');

/** A translation is a second wording of a page, so that it matches too is evidence. */
const SECOND_WORDING = 0.9;
/** Keywords match all translations about alike, and then the original is wanted. */
const ORIGINAL = 1.3;

type Found = Match<{ path: string; unspaced: boolean }>;

/** What a page's path has in common with those of its translations. */
function withoutLocale(path: string): string {
  return path.replace(IN_PATH, '');
}

const isReadable = ({ key }: Found, query: string): boolean => key.unspaced === hasUnspaced(query);

function inAskersLanguage<Each extends Found>(versions: Each[], query: string): Each {
  const readable = versions.filter((each) => isReadable(each, query));
  const appeal = ({ key, score }: Found): number => {
    const [, folder, suffix] = IN_PATH.exec(key.path) ?? [];
    return (folder ?? suffix ?? 'en').toLowerCase() === 'en' ? score * ORIGINAL : score;
  };
  return (readable.length > 0 ? readable : versions).toSorted((a, b) => appeal(b) - appeal(a))[0]!;
}

/** Puts one version of each page in front. `matches` and the result are best first. */
export function foldTranslations<Each extends Found>(matches: Each[], query: string): Each[] {
  const pages = [...Map.groupBy(matches, ({ key }) => withoutLocale(key.path)).values()];
  // A page with no translation is credited with a typical one, or it could never compete.
  const shares = pages.flatMap(([best, second]) => (second ? second.score / best!.score : []));
  const typical = shares.sort((a, b) => a - b)[shares.length >> 2] ?? 0;
  const folded = pages
    .map((versions) => {
      const [{ score }, second] = versions as [Each, Each?];
      const total = score + SECOND_WORDING * (second?.score ?? score * typical);
      return { ...inAskersLanguage(versions, query), score: total };
    })
    .sort((a, b) => b.score - a.score);
  // `cn/` and `de/` may be offices rather than languages, so what the asker can read is not lost.
  const given = new Set(folded.map(({ key }) => key));
  return [...folded, ...matches.filter((each) => !given.has(each.key) && isReadable(each, query))];
}

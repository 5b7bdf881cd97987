import { Ranking } from '../../engine/ranking/ranking.ts';
import { withoutTargets } from './page.ts';

const LENGTH = 320;
/** Lines that hold only markup: fences, the ends of containers, rules of tables, comments. */
const MARKUP = /^ ?(?:(?:```|~~~).*|[-:| ]*|<!--.*-->)$/gm;
const CONTAINER = /^ ?:{3,} ?/gm;
/** A sentence, a line, or as much of one as leaves room for what is around it. */
const PIECES = /[^\n]{1,200}?(?:[。！？]\n?|\n|[.!?] )|[^\n]{1,200} |[^\n]{1,200}/gu;

/** The passage of a section that best matches the query, or else its start. */
export function excerpt(markdown: string, query: string): string {
  const text = withoutTargets(markdown).replace(/[ \t]+/g, ' ');
  const pieces = text.replace(MARKUP, '').replace(CONTAINER, '').match(PIECES) ?? [];
  const ranking = new Ranking<number, 'text'>({ text: 1 });
  for (const [at, piece] of pieces.entries()) ranking.set(at, { text: piece });

  let start = ranking.search(query, 1)[0]?.key ?? 0;
  let end = start;
  let room = LENGTH;
  const take = (piece?: string): boolean => {
    if (piece === undefined || piece.length > room) return false;
    room -= piece.length;
    return true;
  };
  while (take(pieces[end])) end++;
  while (take(pieces[start - 1])) start--;
  const passage = pieces.slice(start, end).join('').replace(/\s+/g, ' ').trim();
  return `${start > 0 ? '…' : ''}${passage}${end < pieces.length ? '…' : ''}`;
}

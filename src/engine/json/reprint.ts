// Writes a new value over an old one with as little change as can be: what stays keeps its text,
// blanks and comments, and what is new looks like its neighbours.
import { toLf } from '../sources/files/lines.ts';
import { canonical, isContainer, isSame, type Value } from './document.ts';
import {
  commentsIn,
  isMultiline,
  lastIndent,
  type Layout,
  layoutOf,
  type Slot,
  type Style,
  styleOf,
} from './layout.ts';
import { pairChildren, pairEqual } from './pairing.ts';

const NOTHING: Layout = { opening: '', slots: [], hasTrailingComma: false, closing: '' };

interface Place extends Style {
  /** That of the line on which the value begins. */
  indent: string;
  /** A value with no layout of its own goes on one line. */
  inline: boolean;
  /** Whether to bring this comment of the new value along. */
  takesComment(comment: string): boolean;
}

export interface Target {
  text: string;
  root: Value;
  node: Value;
}

/** The text to put in the place of `node`. */
export function reprint(
  { text, root, node }: Target,
  next: Value,
  takesComment: Place['takesComment'] = () => false,
): string {
  const indent = lastIndent(text.slice(0, node.start));
  const inline = root.children.length > 0 && !isMultiline(root.text);
  return print(node, next, { ...styleOf(text, root), indent, inline, takesComment });
}

function print(old: Value | undefined, next: Value, place: Place): string {
  if (isContainer(next)) {
    return printContainer(old?.type === next.type ? old : undefined, next, place);
  }
  return old && isSame(old, next) ? old.text : next.text;
}

/** From each new child to the index of its old self, also under another key. */
function originsOf(old: Value | undefined, next: Value): Map<Value | undefined, number> {
  if (!old) return new Map();
  const pairs = pairChildren(old, next);
  pairEqual(old.children, next.children, pairs, canonical);
  return new Map(old.children.map((child, index) => [pairs.get(child), index]));
}

function isInline(old: Value | undefined, next: Value, place: Place): boolean {
  if (old?.children.length) return !isMultiline(old.text);
  const isShortList = next.type === 'array' && !next.children.some(isContainer);
  return place.inline || (isShortList && !isMultiline(next.text));
}

function printContainer(old: Value | undefined, next: Value, place: Place): string {
  const { eol, indent, unit } = place;
  const layout = old ? layoutOf(old) : NOTHING;
  const inline = isInline(old, next, place);
  const padding = next.type === 'object' ? place.padding : '';
  const origins = originsOf(old, next);
  const given = layoutOf(next).slots;
  // The elements of a list tend to look alike.
  const sibling = old?.type === 'array' ? old.children.at(-1) : undefined;
  const isRow = Boolean(sibling?.children.length && !isMultiline(sibling.text));

  /** What leads to a member that has nothing of its own to keep. */
  function plainLead(index: number): string {
    const { before } = layout.slots[index] ?? layout.slots.at(-1) ?? {};
    if (before === undefined && !inline) return eol + indent + unit;
    if (before !== undefined && isMultiline(before)) return eol + lastIndent(before);
    if (index === 0) return before === undefined ? padding : lastIndent(before);
    return layout.slots.length > 1 ? lastIndent(before ?? '') : place.space;
  }

  const pieces = next.children.map((child, index) => {
    const origin = origins.get(child) ?? -1;
    const [was, kept] = [old?.children[origin], layout.slots[origin]];
    const keepsLead = kept && (kept.before.trim() || (index === 0) === (origin === 0));
    const lead = keepsLead ? kept.before : plainLead(index);
    const own = isMultiline(lead) ? lastIndent(lead) : indent;
    const inner = { ...place, indent: own, inline: inline || isRow };
    const slot = { gap: '', after: '', ...kept, before: lead };
    const { before, gap, after } = withNewComments(slot, given[index], inner);
    const hasComma = index < next.children.length - 1 || layout.hasTrailingComma;
    const end = hasComma ? `${gap},` : gap.trim() && gap;
    return { before, body: headOf(was, child, place) + print(was, child, inner) + end, after };
  });

  const closing = closingOf(layout, next, inline ? padding : eol + indent);
  let text = next.text.slice(0, 1);
  let lineEnd = layout.opening;
  for (const { before, body, after } of [...pieces, { before: closing, body: '', after: '' }]) {
    // Whatever followed on the line of a comment would be swallowed by it.
    const needsBreak = lineEnd.trim() && !/^[\r\n]/.test(before);
    text += lineEnd + (needsBreak ? eol + indent : '') + before + body;
    lineEnd = after;
  }
  return text + next.text.slice(-1);
}

function closingOf({ slots, closing }: Layout, next: Value, plain: string): string {
  if (closing.trim() || (slots.length === 0) === (next.children.length === 0)) return closing;
  return next.children.length === 0 ? '' : plain;
}

function headOf(old: Value | undefined, next: Value, { space }: Place): string {
  if (typeof next.key === 'number') return '';
  if (old?.key === next.key) return old.head;
  const [key] = /^"(?:[^"\\]|\\.)*"/s.exec(next.head) ?? [];
  return `${key}:${space}`;
}

/** Where the new value brings a comment, its comments take the place of the old ones. */
function withNewComments(slot: Slot, given: Slot | undefined, place: Place): Slot {
  const { eol, indent, takesComment } = place;
  function brought(trivia = ''): string[] {
    const comments = commentsIn(trivia);
    return comments.some(takesComment)
      ? comments.map((each) => toLf(each).replaceAll('\n', eol))
      : [];
  }
  const [above, beside] = [brought(given?.before), brought(given?.after)];
  return {
    before: above.length > 0 ? ['', ...above, ''].join(eol + indent) : slot.before,
    gap: slot.gap,
    after: beside.length > 0 ? ` ${beside.join(' ')}` : slot.after,
  };
}

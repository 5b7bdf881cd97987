// The rows of the Memory view, as data: drafts, then memories by scope and kind.
import { MEMORY_KINDS, type MemoryScope } from '../../engine/conversation/memories.ts';
import type { Memory, SkillDraft } from '../../engine/memory/types.ts';
import { formatNumber } from '../../webview/text/format.ts';
import { languageTag, t } from '../../webview/text/language.ts';
import { KIND_ICONS, kindName, scopeName } from '../../webview/text/memories.ts';
import type { Row } from '../catalog/row.ts';

/** VS Code takes seconds over thousands of rows, so a long group is shown in parts. */
export const FIRST_PART = 100;
/** Up to so many memories, every group starts open. */
const MAX_OPEN = 30;
const SCOPE_ICONS = { user: 'account', workspace: 'folder', host: 'server' };

export interface MemoryRow extends Row {
  /** The menus in package.json go by this. */
  role?: 'group' | 'memory' | 'draft';
  /** What is forgotten with it. */
  memories?: Memory[];
  draft?: SkillDraft;
  onClick?: [command: string, argument: string];
  children?: () => MemoryRow[];
}

export interface Shown {
  memories: Memory[];
  drafts: SkillDraft[];
  /** Those of this window. */
  folders: string[];
  /** They are what a search has found. */
  isFound: boolean;
  /** Of the groups that show more than their first part, by their keys. */
  lengths: ReadonlyMap<string, number>;
}

function sourceText({ source }: Memory): string {
  if (source.by === 'user') return t('Stated by you');
  return source.by === 'model' ? t('Noted by the model') : t('Observed by Belay');
}

function recordText({ record }: Memory): string | undefined {
  if (!record) return undefined;
  const { worked, failed } = record;
  return t('Success rate: {0} of {1}', formatNumber(worked), formatNumber(worked + failed));
}

function seenText({ at }: Memory): string {
  const style = { dateStyle: 'medium', timeStyle: 'short' } as const;
  return t('Seen {0}', new Date(at).toLocaleString(languageTag(), style));
}

function conversationRow({ source: { conversation } }: Memory): MemoryRow {
  const row = { key: 'conversation', icon: 'comment-discussion' };
  if (!conversation) return { ...row, label: t('Its conversation was deleted') };
  return {
    ...row,
    label: conversation.title || t('Untitled'),
    details: [t('Open the conversation that taught this')],
    onClick: ['belay.memory.openSource', conversation.id],
  };
}

/** Rows of their own, since a narrow sidebar has no room beside a memory's text. */
function detailRows(memory: Memory): MemoryRow[] {
  const record = recordText(memory);
  return [
    { key: 'source', icon: 'person', label: sourceText(memory) },
    conversationRow(memory),
    { key: 'seen', icon: 'history', label: seenText(memory) },
    ...(record ? [{ key: 'record', icon: 'graph', label: record }] : []),
  ];
}

function memoryRow(memory: Memory): MemoryRow {
  const details = detailRows(memory);
  return {
    key: memory.id,
    label: memory.text,
    icon: KIND_ICONS[memory.kind],
    details: [details.map(({ label }) => label).join('\n')],
    role: 'memory',
    memories: [memory],
    children: () => details,
  };
}

function memoryRows(key: string, memories: Memory[], { lengths }: Shown): MemoryRow[] {
  const rows = memories.slice(0, lengths.get(key) ?? FIRST_PART).map(memoryRow);
  if (rows.length === memories.length) return rows;
  const more: MemoryRow = {
    key: 'more',
    icon: 'ellipsis',
    label: t('Show more'),
    description: formatNumber(memories.length - rows.length),
    onClick: ['belay.memory.showMore', key],
  };
  return [...rows, more];
}

function group(key: string, memories: Memory[], { isFound }: Shown): Omit<MemoryRow, 'label'> {
  // VS Code keeps a row open or closed by its key, and what is found is to be in sight.
  const shownKey = isFound ? `found ${key}` : key;
  return { key: shownKey, description: formatNumber(memories.length), role: 'group', memories };
}

function kindRows(scope: string, all: Memory[], shown: Shown): MemoryRow[] {
  const byKind = Map.groupBy(all, ({ kind }) => kind);
  return MEMORY_KINDS.flatMap((kind) => {
    const memories = byKind.get(kind);
    if (!memories) return [];
    const key = `${scope} ${kind}`;
    return {
      ...group(key, memories, shown),
      label: kindName(kind),
      isOpen: shown.isFound || shown.memories.length <= MAX_OPEN,
      children: () => memoryRows(key, memories, shown),
    };
  });
}

function keyOf(scope: MemoryScope): string {
  if (scope.kind === 'user') return 'user';
  return scope.kind === 'host' ? `host ${scope.host}` : `workspace ${scope.folder}`;
}

const ORDER = ['here', 'user', 'host', 'elsewhere'] as const;

function placeOf(scope: MemoryScope, folders: string[]): (typeof ORDER)[number] {
  if (scope.kind !== 'workspace') return scope.kind;
  return (folders.length > 0 ? folders : ['']).includes(scope.folder) ? 'here' : 'elsewhere';
}

function scopeRow(scope: MemoryScope, memories: Memory[], shown: Shown): MemoryRow {
  const key = keyOf(scope);
  const isElsewhere = placeOf(scope, shown.folders) === 'elsewhere';
  return {
    ...group(key, memories, shown),
    label: scopeName(scope),
    icon: SCOPE_ICONS[scope.kind],
    details: [
      scope.kind === 'workspace' && scope.folder,
      isElsewhere && t('Another workspace. These are not recalled in this one.'),
    ],
    isOpen: shown.isFound || !isElsewhere,
    children: () => kindRows(key, memories, shown),
  };
}

function scopeRows(shown: Shown): MemoryRow[] {
  const rank = (scope: MemoryScope): number => ORDER.indexOf(placeOf(scope, shown.folders));
  return [...Map.groupBy(shown.memories, ({ scope }) => keyOf(scope)).values()]
    .flatMap((memories) => (memories[0] ? { scope: memories[0].scope, memories } : []))
    .sort((a, b) => rank(a.scope) - rank(b.scope) || keyOf(a.scope).localeCompare(keyOf(b.scope)))
    .map(({ scope, memories }) => scopeRow(scope, memories, shown));
}

function draftRow(draft: SkillDraft): MemoryRow {
  return {
    key: `draft ${draft.id}`,
    icon: 'sparkle',
    label: t('Drafted skill: {0}', draft.name),
    details: [t('Nothing is written until you accept it.'), draft.path],
    role: 'draft',
    draft,
    onClick: ['belay.memory.reviewDraft', draft.id],
  };
}

export function topRows(shown: Shown): MemoryRow[] {
  return [...(shown.isFound ? [] : shown.drafts.map(draftRow)), ...scopeRows(shown)];
}

/**
 * The memories that a command on `row` is for. The click that opens a group also selects it, so
 * only rows of the same sort count.
 */
export function meantBy(row: MemoryRow, selected = [row]): Memory[] {
  const alike = selected.filter(({ role }) => role === row.role);
  return [...new Set(alike.flatMap(({ memories = [] }) => memories))];
}

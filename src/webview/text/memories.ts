// How the panel and the Memory view name what a memory is, and where it holds.
import type { MemoryKind, MemoryScope } from '../../engine/conversation/memories.ts';
import { t } from './language.ts';

export const KIND_ICONS: Record<MemoryKind, string> = {
  experience: 'mortar-board',
  environment: 'vm',
  fact: 'note',
  procedure: 'list-ordered',
};

export function kindName(kind: MemoryKind): string {
  return {
    experience: t('Experience'),
    environment: t('Environment'),
    fact: t('Facts'),
    procedure: t('Procedures'),
  }[kind];
}

export function scopeName(scope: MemoryScope): string {
  if (scope.kind === 'user') return t('Everywhere');
  if (scope.kind === 'host') return scope.host;
  return scope.folder.split(/[\\/]/).at(-1) || scope.folder || t('No folder');
}

import type { AuditEntry } from '../conversation/audit.ts';
import type { Translate } from '../conversation/translate.ts';

type Code = NonNullable<AuditEntry['level' | 'outcome' | 'decidedBy']>;

/** How a page shows the codes of an entry. Exports keep the codes, for programs to read. */
export function auditWords(t: Translate): Partial<Record<Code, string>> {
  return {
    safe: t('safe'),
    low: t('low'),
    medium: t('medium'),
    high: t('high'),
    critical: t('critical'),
    refused: t('refused'),

    succeeded: t('succeeded'),
    failed: t('failed'),
    waiting: t('waiting'),
    running: t('running'),
    edited: t('edited'),
    rejected: t('rejected'),
    stopped: t('stopped'),
    interrupted: t('interrupted'),

    user: t('user'),
    nobody: t('nobody'),
    grant: t('grant'),
    agent: t('agent'),
  };
}

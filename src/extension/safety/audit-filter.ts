// Lets the user change one part of the audit trail's filter.
import * as vscode from 'vscode';
import type { AuditFilter } from '../../engine/audit/trail.ts';
import { LEVELS } from '../../engine/safety/levels.ts';
import { LEVEL_NAMES } from '../../webview/text/risk.ts';
import { plainText } from '../approvals/wording.ts';

const HOUR_MS = 3_600_000;
const SPANS = { 'Last hour': 1, 'Last 24 hours': 24, 'Last 7 days': 168, 'Last 30 days': 720 };

interface Part {
  label: string;
  describe(filter: AuditFilter): string;
  /** Resolves to the change, or to nothing if the user backs out. */
  ask(filter: AuditFilter): Promise<AuditFilter | undefined>;
}

async function pick(
  title: string,
  choices: [label: string, change: AuditFilter][],
): Promise<AuditFilter | undefined> {
  const items = choices.map(([label, change]) => ({ label, change }));
  return (await vscode.window.showQuickPick(items, { title }))?.change;
}

function levelsFrom({ level = 'safe' }: AuditFilter): string {
  if (level === 'safe') return 'Any level';
  return level === 'refused' ? LEVEL_NAMES.refused : `${LEVEL_NAMES[level]} and above`;
}

function workspaces({ all }: AuditFilter): string {
  return all ? 'All workspaces' : 'This workspace';
}

const PARTS: Part[] = [
  {
    label: 'Level',
    describe: levelsFrom,
    ask: () =>
      pick(
        'Level',
        LEVELS.map((level) => [levelsFrom({ level }), { level }]),
      ),
  },
  {
    label: 'Text',
    describe: ({ text }) => (text ? `With "${text}"` : 'Any text'),
    async ask({ text: value }) {
      const prompt = 'A command, path, outcome or other text to find.';
      const text = await vscode.window.showInputBox({ title: 'Text', prompt, value });
      return text === undefined ? undefined : { text: text.trim() };
    },
  },
  {
    label: 'Time',
    describe: ({ since }) =>
      since ? `Since ${new Date(since).toISOString().slice(0, 19)}Z` : 'Any time',
    ask: () =>
      pick('Time', [
        ['Any time', { since: 0 }],
        ...Object.entries(SPANS).map(([label, hours]): [string, AuditFilter] => [
          label,
          { since: Date.now() - hours * HOUR_MS },
        ]),
      ]),
  },
  {
    label: 'Workspace',
    describe: workspaces,
    ask: () =>
      pick(
        'Workspace',
        [false, true].map((all) => [workspaces({ all }), { all }]),
      ),
  },
];

export function describeFilter(filter: AuditFilter): string {
  return PARTS.map((part) => part.describe(filter)).join(' · ');
}

export async function askForFilter(filter: AuditFilter): Promise<AuditFilter | undefined> {
  const items = PARTS.map((part) => ({
    label: part.label,
    description: plainText(part.describe(filter)),
    part,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Filter Audit Trail' });
  const change = await picked?.part.ask(filter);
  return change && { ...filter, ...change };
}

// The whole tree, from what the engine lists.
import type { Belay } from '../../belay.ts';
import type { SourceState } from '../../engine/agent/inventory.ts';
import type { TrustEntry } from '../../engine/config/trust.ts';
import { sum } from '../../engine/sum.ts';
import type { Tool } from '../../engine/tools/tool.ts';
import { toProblem } from '../../engine/conversation/messages.ts';
import { formatNumber } from '../../webview/text/format.ts';
import { t } from '../../webview/text/language.ts';
import { guideRow, isStanding } from './guide-rows.ts';
import type { Row } from './row.ts';
import { sourceRow, standingTokens } from './source-rows.ts';

export interface Listing {
  rows: Row[];
  /** What tools and rules add to every request. */
  tokens?: number;
  tools: Tool[];
  /** The same for as long as all rows are, those that are not yet made too. */
  version: string;
}

/** A longer group starts closed, so that those below it stay in sight. */
const MAX_OPEN_ROWS = 12;

/** VS Code indents the rows of a group with an icon further, so each has one, error or not. */
const ICONS = {
  trust: 'shield',
  servers: 'server',
  apis: 'globe',
  agents: 'hubot',
  scripts: 'code',
  forms: 'checklist',
  skills: 'lightbulb',
  rules: 'law',
};

function group(key: keyof typeof ICONS, label: string, rows: Row[]): Row[] {
  if (rows.length === 0) return [];
  const hasError = rows.some(({ trouble }) => trouble === 'error');
  return [
    {
      key,
      label,
      icon: ICONS[key],
      description: formatNumber(rows.length),
      trouble: hasError ? 'error' : undefined,
      isOpen: rows.length <= MAX_OPEN_ROWS,
      children: () => rows,
    },
  ];
}

function trustRow({ source, key }: TrustEntry): Row {
  return {
    key: `${source} ${key}`,
    label: key,
    details: [t('This project sets it, and Belay ignores it until you trust it.'), source],
    actions: ['trust'],
  };
}

async function configMistake({ inventory }: Belay): Promise<Row[]> {
  return (await inventory.mistakes()).map((mistake, index) => ({
    key: `mistake ${index}`,
    label: t('The config has a mistake'),
    description: mistake.message,
    details: [mistake.message, mistake.file],
    trouble: 'error',
    place: mistake,
  }));
}

function versionOf({ tools, ...source }: SourceState): unknown {
  const ofTools = tools.map((state) => {
    const { name, description, category, risk, digest } = state.tool;
    return [name, description, category, risk, digest ?? state.tokens, state.offBy, state.declared];
  });
  return [source, ofTools];
}

async function list(belay: Belay): Promise<Listing> {
  const config = belay.config();
  const [sources, entries] = await Promise.all([
    belay.inventory.sources(),
    belay.guide.list(config),
  ]);
  const signIns = belay.mcp.states().flatMap(({ name, needsSignIn }) => (needsSignIn ? name : []));
  const sourcesOf = (kind: string): Row[] =>
    sources
      .filter((source) => source.kind === kind)
      // A server keeps its place when it is switched off.
      .sort((a, b) => a.name.localeCompare(b.name))
      .map((source) => sourceRow(source, signIns));
  const entriesOf = (kind: string): Row[] =>
    entries.filter((entry) => entry.kind === kind).map(guideRow);
  const states = sources.flatMap(({ tools }) => tools);
  const ofRules = sum(entries.filter(isStanding), ({ tokens }) => tokens);
  return {
    rows: [
      ...group('trust', t('Waiting for Your Trust'), config.trust.waiting.map(trustRow)),
      ...sourcesOf('own'),
      ...group('servers', t('MCP Servers'), sourcesOf('server')),
      ...group('apis', t('APIs'), sourcesOf('api')),
      ...group('agents', t('Remote Agents'), sourcesOf('agent')),
      ...group('scripts', t('Scripts'), sourcesOf('script')),
      ...group('forms', t('Forms'), sourcesOf('form')),
      ...group('skills', t('Skills'), entriesOf('skill')),
      ...group('rules', t('Rules'), entriesOf('rule')),
    ],
    tokens: standingTokens(states) + ofRules,
    tools: states.map(({ tool }) => tool),
    version: JSON.stringify([sources.map(versionOf), entries, signIns, config.trust.waiting]),
  };
}

/** It starts and loads what is configured. */
export async function listAll(belay: Belay): Promise<Listing> {
  try {
    return await list(belay);
  } catch (error) {
    if (toProblem(error).code !== 'bad-config') throw error;
    const rows = await configMistake(belay);
    return { rows, tools: [], version: JSON.stringify(rows) };
  }
}

/** `path` has the key of a row, after those of the rows above it. */
export function rowAt(rows: Row[], [key, ...rest]: string[]): Row | undefined {
  const row = rows.find((each) => each.key === key);
  return row && rest.length > 0 ? rowAt(row.children?.() ?? [], rest) : row;
}

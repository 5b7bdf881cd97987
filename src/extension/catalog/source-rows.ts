// The rows of Belay's own tools, and of servers, APIs, remote agents, scripts and forms.
import type { SourceState, ToolState } from '../../engine/agent/inventory.ts';
import { sum } from '../../engine/sum.ts';
import { clip, formatNumber } from '../../webview/text/format.ts';
import { t } from '../../webview/text/language.ts';
import { levelName } from '../../webview/text/risk.ts';
import { type Action, costSentence, costText, offSentence, type Row, type Toggle } from './row.ts';

/** A source with more is listed by category. */
const MAX_FLAT_TOOLS = 20;
const MAX_DESCRIPTION = 500;

const isOn = ({ offBy }: ToolState): boolean => offBy === undefined;

/** What these tools add to every request. */
export function standingTokens(tools: ToolState[]): number {
  return sum(tools, ({ declared, tokens }) => (declared ? tokens : 0));
}

function toggleOf(name: string, states: ToolState[]): Toggle | undefined {
  if (states.length === 0) return undefined;
  const tools = states.map(({ tool }) => tool);
  const isAnyOn = states.some(isOn);
  const offBy = isAnyOn ? undefined : states[0]?.offBy;
  return { what: 'tools', name, tools, isOn: isAnyOn, offBy };
}

function countText(on: number, all: number): string {
  if (on < all) return t('{0} of {1} tools', formatNumber(on), formatNumber(all));
  return all === 1 ? t('1 tool') : t('{0} tools', formatNumber(all));
}

function summaryOf(tools: ToolState[]): Pick<Row, 'description' | 'details'> {
  const [first] = tools;
  if (!first) return { description: t('no tools') };
  const on = tools.filter(isOn).length;
  if (first.offBy && on === 0) {
    return { description: t('off'), details: [offSentence(first.offBy)] };
  }
  const count = countText(on, tools.length);
  const tokens = standingTokens(tools);
  if (tokens > 0) {
    const description = `${count} · ${costText(tokens, true)}`;
    return { description, details: [costSentence(tokens, true)] };
  }
  return {
    description: `${count} · ${t('on use')}`,
    details: [t('Each of these tools costs tokens only once the model has looked it up.')],
  };
}

function toolRow(state: ToolState): Row {
  const { tool, offBy, tokens, declared } = state;
  return {
    key: tool.name,
    label: tool.name,
    description: offBy ? t('off') : costText(tokens, declared),
    details: [
      clip(tool.description, MAX_DESCRIPTION),
      levelName(tool.risk),
      offBy ? offSentence(offBy) : costSentence(tokens, declared),
    ],
    toggle: toggleOf(tool.name, [state]),
    tool: tool.name,
    actions: offBy ? [] : ['try'],
  };
}

function categoryRow([category, tools]: [string, ToolState[]]): Row {
  return {
    key: `category:${category}`,
    label: category,
    ...summaryOf(tools),
    toggle: toggleOf(`category:${category}`, tools),
    children: () => tools.map(toolRow),
  };
}

function toolRows({ kind, tools }: SourceState): Row[] {
  const categories = Map.groupBy(tools, ({ tool }) => tool.category ?? '');
  const isFlat = categories.size === 1 || (kind !== 'own' && tools.length <= MAX_FLAT_TOOLS);
  if (isFlat) return tools.map(toolRow);
  const named = [...categories].filter(([category]) => category);
  return [
    ...named.sort(([a], [b]) => a.localeCompare(b)).map(categoryRow),
    ...(categories.get('') ?? []).map(toolRow),
  ];
}

function actionsOf({ kind, state, secrets = [] }: SourceState, needsSignIn: boolean): Action[] {
  const signIn = needsSignIn ? 'mustSignIn' : 'signIn';
  if (state === 'off') return [];
  if (kind === 'server') return ['restart', 'output', signIn];
  if (kind === 'api' || kind === 'agent') {
    return secrets.length > 0 ? ['reload', signIn] : ['reload'];
  }
  return kind === 'script' ? ['reload'] : [];
}

/** What a source says in place of its tools, or beside them. */
function troubleOf(source: SourceState, needsSignIn: boolean): Partial<Row> {
  const { state, fault, mistakes = [] } = source;
  const [mistake] = mistakes;
  if (state === 'off') return { description: t('off'), details: [] };
  if (needsSignIn) return { description: t('needs a sign-in'), trouble: 'warning' };
  if (state === 'starting') return { description: t('starting'), icon: 'loading~spin' };
  if (state === 'ready') return mistake ? { trouble: 'warning' } : {};
  const description = mistake?.message ?? fault ?? t('down');
  return { description, trouble: 'error', ...(mistake && { place: mistake }) };
}

/** A script or a form is one tool, and so has one row. */
function contentOf(source: SourceState): Omit<Row, 'key'> {
  const { kind, name, state, tools, mistakes = [] } = source;
  const [first] = tools;
  if (first && (kind === 'script' || kind === 'form')) return toolRow(first);
  const isBroken = state === 'down' && mistakes.length > 0;
  const ofServer: Toggle = { what: 'server', name, isOn: state !== 'off' };
  return {
    label: kind === 'own' ? t('Built-in Tools') : name,
    ...summaryOf(tools),
    toggle: kind === 'server' && !isBroken ? ofServer : toggleOf(`source:${name}`, tools),
    children: first && (() => toolRows(source)),
  };
}

/** `signIns` names the servers that wait for one. */
export function sourceRow(source: SourceState, signIns: string[]): Row {
  const { kind, name, state, file, line, fault, mistakes = [], secrets = [] } = source;
  const lacksSecret = state === 'down' && secrets.some(({ isSet }) => !isSet);
  const needsSignIn = kind === 'server' ? signIns.includes(name) : lacksSecret;
  const content = contentOf(source);
  const row = {
    ...content,
    key: name,
    icon: kind === 'own' ? 'tools' : undefined,
    place: file === undefined ? undefined : { file, line },
    source: kind === 'own' ? undefined : { kind, name },
    actions: [...(content.actions ?? []), ...actionsOf(source, needsSignIn)],
    ...troubleOf(source, needsSignIn),
  };
  const faults = fault ? [fault] : mistakes.slice(0, 3).map(({ message }) => message);
  return { ...row, details: [...faults, ...(row.details ?? []), file] };
}

// All figures of all agents, as a Markdown table.
import { ROUNDS } from './task.ts';

const taskRows = (scenario) => [
  [`${scenario} round, ms`, scenario, 'roundMs'],
  [`${scenario}: correct results, of ${ROUNDS}`, scenario, 'correct'],
  [`${scenario}: requests that extend the last, of ${ROUNDS}`, scenario, 'extending'],
  [`${scenario}: whole task, ms`, scenario, 'wallMs'],
  [`${scenario}: bytes sent`, scenario, 'sentBytes'],
];

/** A label, a scenario, and the name of one of its figures. */
export const ROWS = [
  ['start to first request, ms', 'hello', 'firstRequestMs'],
  ['the same in a new home, ms', 'fresh', 'firstRequestMs'],
  ['one-line reply: start to exit, ms', 'hello', 'wallMs'],
  ['one-line reply: requests', 'hello', 'requests'],
  ['first request, tokens', 'hello', 'tokens'],
  ['first request, bytes', 'hello', 'bytes'],
  ['first request, tools', 'hello', 'tools'],
  ['system prompt, tokens', 'hello', 'systemTokens'],
  ['system prompt, bytes', 'hello', 'systemBytes'],
  ...taskRows('read'),
  ...taskRows('shell'),
  ['peak RSS, MB', 'memory', 'rssMB'],
  ['peak PSS, MB', 'memory', 'pssMB'],
  ['200 MCP tools: start to first request, ms', 'mcp', 'firstRequestMs'],
  ['200 MCP tools: first request, tokens', 'mcp', 'tokens'],
  ['200 MCP tools: first request, bytes', 'mcp', 'bytes'],
  ['200 MCP tools: first request, tools', 'mcp', 'tools'],
  ['200 MCP tools: named in it', 'mcp', 'named'],
  ['200 MCP tools: listed (1 is yes)', 'mcp', 'listed'],
];

export function formatted(value) {
  return value?.toLocaleString('en-US', { maximumFractionDigits: value < 10 ? 1 : 0 }) ?? '';
}

/** The first column is set to the left, and the others to the right. */
export function markdownTable(head, rows) {
  const widths = head.map((_, column) => {
    return Math.max(3, ...[head, ...rows].map((row) => row[column].length));
  });
  const rule = widths.map((width) => '-'.repeat(width));
  const pad = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]));
  return [head, rule, ...rows].map((row) => `| ${row.map(pad).join(' | ')} |`).join('\n');
}

export function figureTable(results) {
  const lanes = [...results.values()];
  const head = lanes.map(({ agent }) => [agent.name, agent.version].join(' ').trim());
  const rows = ROWS.flatMap(([label, scenario, name]) => {
    const cells = lanes.map((lane) =>
      lane.hasFailed(scenario) ? 'failed' : formatted(lane.figure(scenario, name)),
    );
    return cells.some(Boolean) ? [[label, ...cells]] : [];
  });
  return markdownTable(['', ...head], rows);
}

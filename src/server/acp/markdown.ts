// Editors render what they are sent as Markdown, so text that is to stay text is marked so.
import type { ToolCallContent } from '@agentclientprotocol/sdk';

export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

export function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&~#|]/g, '\\$&');
}

/** Belay's own words, set apart from the model's. */
export function aside(text: string): string {
  return `\n\n${escaped(text).replace(/^/gm, '> ')}\n\n`;
}

export function textContent(text: string): ToolCallContent {
  return { type: 'content', content: { type: 'text', text } };
}

// Editors render what they are sent as Markdown, so text that is to stay text is marked so.
import type { ToolCallContent } from '@agentclientprotocol/sdk';
import { fenced } from '../../engine/history/inert.ts';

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

export function codeContent(text: string): ToolCallContent {
  return textContent(fenced(text.trimEnd()));
}

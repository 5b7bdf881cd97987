// The answer of `find_tools`: the tools that fit a request best, in a bounded size.
import { declare } from '../arguments.ts';
import { failed, type Outcome } from '../outcome.ts';
import { abridged } from '../schema/abridge.ts';
import type { Tool } from '../tool.ts';
import { ToolIndex } from './tool-index.ts';

/** For each place in the answer: about 2,000 tokens in all, at most. */
const BYTES = [3000, 1600, 1200, 1200, 1000];
/** For a tool that is asked for by its name. */
const NAMED_BYTES = 24_000;

/** By the last of its tools, so that it goes when they do. */
const indexes = new WeakMap<Tool, ToolIndex>();

function indexOf(tools: Tool[]): ToolIndex {
  const last = tools.at(-1);
  const known = last && indexes.get(last);
  if (known?.tools.length === tools.length && known.tools.every((tool, at) => tool === tools[at])) {
    return known;
  }
  const index = new ToolIndex(tools);
  if (last) indexes.set(last, index);
  return index;
}

export function lookUp(query: string, tools: Tool[]): Outcome {
  const named = tools.find(({ name }) => name === query.trim());
  const ranked = indexOf(tools).search(query);
  const found = [...new Set(named ? [named, ...ranked] : ranked)].slice(0, BYTES.length);
  if (found.length === 0) return failed('No tool fits. Try other words, in English too.');
  const lines = found.map((tool, at) =>
    abridged(declare(tool), tool === named ? NAMED_BYTES : BYTES[at]!),
  );
  return { success: true, message: lines.join('\n') };
}

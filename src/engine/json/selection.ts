// For hosts: from a place in a document to the node that JSON mode would work on.
import { type JsonPath, labelOf } from '../conversation/user-message.ts';
import { isContainer, JsonError, MAX_FILE_CHARACTERS, tryParse, type Value } from './document.ts';

export interface SelectedNode {
  path: JsonPath;
  /** Such as `$.servers[2]`. */
  label: string;
  /** Offsets of the value, without its key. */
  start: number;
  end: number;
  /**
   * The selection is exactly this object or array, but for blanks, its key and a comma after it.
   */
  whole: boolean;
}

export type NoNode = { fault: 'broken'; line: number } | { fault: 'too-large' };

function keyStart({ start, head }: Value): number {
  return start - head.length;
}

/** Without the blanks around it and a comma at its end. */
function trimmed(text: string, start: number, end: number): [from: number, to: number] {
  const selected = text.slice(start, end);
  const core = selected.trim().replace(/,$/, '').trimEnd();
  const from = core ? start + selected.indexOf(core) : start;
  return [from, from + core.length];
}

/** The smallest node that holds the selection, or the cursor. A key stands for its value. */
export function nodeAt(text: string, anchor: number, active = anchor): SelectedNode | NoNode {
  if (text.length > MAX_FILE_CHARACTERS) return { fault: 'too-large' };
  const root = tryParse(text);
  if (root instanceof JsonError) return { fault: 'broken', line: root.line };

  const [from, to] = trimmed(text, Math.min(anchor, active), Math.max(anchor, active));
  const holds = (child: Value): boolean => keyStart(child) <= from && to <= child.end;
  const path: JsonPath = [];
  let node = root;
  for (let child = node.children.find(holds); child; child = node.children.find(holds)) {
    path.push(child.key);
    node = child;
  }
  const { start, end } = node;
  const whole = isContainer(node) && to === end && (from === start || from === keyStart(node));
  return { path, label: labelOf(path), start, end, whole };
}

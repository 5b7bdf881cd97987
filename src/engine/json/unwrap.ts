// A model may answer with the node inside its key, its parent or the whole file.
import { type JsonPath, labelOf } from '../conversation/user-message.ts';
import { childOf, isContainer, isSame, type Value, valueAt } from './document.ts';
import { Mistake } from './extract.ts';

function sharedKeys(one: Value, other: Value): number {
  if (one.type !== 'object' || other.type !== 'object') return 0;
  const keys = new Set(other.children.map(({ key }) => key));
  return one.children.filter(({ key }) => keys.has(key)).length;
}

/** Whether the reply is more like `outer` than like the node, which `way` leads to from there. */
function standsFor(reply: Value, outer: Value, way: JsonPath, node: Value): boolean {
  const inner = valueAt(reply, way);
  if (reply.type !== outer.type) return false;
  if (inner && isContainer(node) && inner.type !== node.type) return false;
  if (reply.type === 'array') {
    return node.type === 'object' && reply.children[0]?.type === outer.children[0]?.type;
  }
  const hasWay = childOf(reply, way[0] ?? '') !== undefined;
  return hasWay && sharedKeys(reply, outer) > sharedKeys(reply, node);
}

/** To leave a key out changes nothing, but without an element the indexes mean something else. */
function keepsTheRest(reply: Value, outer: Value, [key, ...rest]: JsonPath): boolean {
  if (key === undefined) return true;
  if (reply.type === 'array' && reply.children.length !== outer.children.length) return false;
  const olds = new Map(outer.children.map((child) => [child.key, child]));
  return reply.children.every((child) => {
    const old = olds.get(child.key);
    return old && (child.key === key ? keepsTheRest(child, old, rest) : isSame(child, old));
  });
}

/** The part of `reply` that is meant for the node. Throws if other parts would be lost. */
export function unwrap(reply: Value, root: Value, path: JsonPath, node: Value): Value {
  for (let depth = 0; depth < path.length; depth++) {
    const [outer, way] = [valueAt(root, path.slice(0, depth)), path.slice(depth)];
    if (!outer || !standsFor(reply, outer, way, node)) continue;
    const inner = valueAt(reply, way);
    if (inner && keepsTheRest(reply, outer, way)) return inner;
    throw new Mistake(`The reply changes more than ${labelOf(path)}, which alone can be replaced.`);
  }
  return reply;
}

import { unescape } from 'node:querystring';
import type { ApiEntry } from '../../config/api-schema.ts';
import type { JsonSchema, Rating } from '../../conversation/events.ts';
import { isAbove } from '../../safety/levels.ts';
import { choosesAddress, readsAnywhere } from '../../safety/reach/reach.ts';
import type { Destination } from './access.ts';
import { actionIn, actionOf } from './actions.ts';
import { chosenLevel, type Named } from './selectors.ts';

/** Parameters by which one operation does many things, as in `?action=restart`. */
const CHOOSES_ACTION = /^_?(?:action|act|cmd|command|do|method|op|operation|verb)$/i;

/** What a call has been given. */
export interface Given {
  args: JsonSchema;
  schema: JsonSchema;
  /** The values in its path. */
  segments: string[];
  /** The names and values of its parameters, as they are sent. */
  pairs: [name: string, value: string][];
}

function actionGiven({ segments, pairs }: Given): string | undefined {
  const chosen = pairs.filter(([name]) => CHOOSES_ACTION.test(name)).map(([, value]) => value);
  // A server that decodes before it routes takes the id `7/cancel` for two segments.
  const further = segments.flatMap((value) => unescape(value).split(/[/\\]/).slice(1));
  return [...chosen, ...further]
    .map((text) => actionIn(text.replace(/^p(?:ost|atch)$/i, 'update')))
    .find(Boolean);
}

function reachesOut({ id, path, summary, description }: Named, given: Given): boolean {
  const about = { name: id, description: `${path} ${summary || description}` };
  return choosesAddress(about, given.schema, given.args);
}

function ownRating(operation: Named, entry: ApiEntry, given?: Given): Rating {
  const args = { source: entry.name };
  const level = chosenLevel(operation, entry);
  if (level) return { level, reason: { code: 'tool-rated', args } };
  const { method } = operation;
  if (method === 'DELETE') return { level: 'high', reason: { code: 'api-deletes', args } };
  if (method !== 'GET' && method !== 'HEAD') {
    return { level: 'medium', reason: { code: 'api-changes', args } };
  }
  const word = actionOf(operation) ?? (given && actionGiven(given));
  if (word) return { level: 'medium', reason: { code: 'api-acts', args: { ...args, word } } };
  if (given && reachesOut(operation, given)) return readsAnywhere(entry.name);
  return { level: 'safe', reason: { code: 'api-reads', args } };
}

/** Without `given`, that of an ordinary call. */
export function ratingOf(
  operation: Named,
  entry: ApiEntry,
  to?: Destination,
  given?: Given,
): Rating {
  const rating = ownRating(operation, entry, given);
  if (!to || to.isConfigured || isAbove(rating.level, 'medium')) return rating;
  const args = { source: entry.name, host: to.url.host };
  return { level: 'medium', reason: { code: 'api-elsewhere', args } };
}

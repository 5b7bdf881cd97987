// A file whose text has left the request counts as unread, so `write_file` cannot replace it.
import { realCall } from '../conversation/calls.ts';
import type { EventOf } from '../conversation/events.ts';
import type { Exchange } from '../conversation/exchanges.ts';
import { isPage } from '../sources/files/read-file.ts';

export type Results = Map<string, EventOf<'result'>>;

/** The calls whose results the model has as they came, with the name of each one's tool. */
function intactCalls(exchanges: Exchange[]): Map<string, string> {
  const calls = exchanges.flatMap(({ reply, results }) =>
    (reply?.calls ?? []).filter((_, index) => results[index]?.original === undefined),
  );
  return new Map(calls.map(realCall).map(({ id, name }) => [id, name]));
}

export function unseenFiles(before: Exchange[], after: Exchange[], results: Results): string[] {
  const kept = intactCalls(after);
  const unseen = new Set<string>();
  for (const [call, tool] of intactCalls(before)) {
    const { saw, message = '' } = results.get(call) ?? {};
    if (!saw) continue;
    const holdsAll = tool === 'write_file' || (tool === 'read_file' && !isPage(message));
    if (!kept.has(call)) unseen.add(saw.path);
    else if (holdsAll) unseen.delete(saw.path);
  }
  return [...unseen];
}

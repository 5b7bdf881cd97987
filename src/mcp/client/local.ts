// Connects to a server over stdio.
import { INTERNAL_ERROR, ProtocolError } from '@modelcontextprotocol/client';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import type { Child } from '../../engine/programs/child.ts';
import { Connection, type Events } from './connection.ts';
import { StdioTransport } from './stdio.ts';

/**
 * The old handshake comes first, since some old servers exit or fall silent when asked for the
 * current one. So only a server that refuses it is started a second time.
 */
export async function connectLocal(
  entry: ServerEntry,
  child: Child,
  respawn: () => Child,
  events: Events,
): Promise<Connection> {
  try {
    return await Connection.open(new StdioTransport(child), 'legacy', entry, events);
  } catch (error) {
    if (!(error instanceof ProtocolError) || error.code === INTERNAL_ERROR) throw error;
    await child.close();
    events.signal.throwIfAborted();
    return Connection.open(new StdioTransport(respawn()), 'auto', entry, events);
  }
}

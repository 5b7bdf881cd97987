import { isDeepStrictEqual } from 'node:util';
import type { LoadedConfig } from '../../engine/config/load.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';

export interface NewServer {
  name: string;
  entry: ServerEntry;
}

/** A name that replaces no other server, whether that is switched on or off. */
export function freeName({ name, entry }: NewServer, config: LoadedConfig): string {
  const isSame = (other: ServerEntry): boolean =>
    isDeepStrictEqual({ ...other, disabled: false }, { ...entry, disabled: false });
  const others = [...config.servers, ...config.disabledServers].filter(
    (each) => !isSame(each.entry),
  );
  const taken = new Set(others.map((each) => each.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  return free;
}

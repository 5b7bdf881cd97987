// Reads what goes to the model without anyone being asked, so it is strict about where a path leads.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Config } from '../config/schema.ts';
import { isCredential } from '../safety/credential-files.ts';
import { isInside } from '../safety/paths.ts';
import { restricts } from '../safety/rules.ts';
import type { Surroundings } from '../safety/surroundings.ts';
import { forwardSlashes, isForeignShare, statOf } from '../sources/files/disk-view.ts';
import { encodingOf, toText } from '../sources/files/encoding.ts';
import { toLf } from '../sources/files/lines.ts';
import { linkTrail, realOf } from '../sources/files/real-path.ts';
import { localSurroundings } from '../sources/files/surroundings.ts';
import type { Workspace } from './places.ts';

const MAX_BYTES = 1_000_000;

const REFUSALS: Record<string, string> = {
  'reads-credentials': 'can hold credentials',
  'reads-hidden': 'is hidden by .belayignore',
};

export class Reader {
  readonly #folders: string[];
  readonly #surroundings: Surroundings;
  readonly #restrictions: string[];

  constructor({ folders, home }: Workspace, { ask, deny }: Config['permissions']) {
    this.#folders = [...folders, ...folders.map(realOf)];
    this.#surroundings = localSurroundings({ folders, belayHome: home });
    this.#restrictions = [...ask, ...deny];
  }

  /**
   * Why a file must not be read, as the rest of a sentence. It may lie in one of `own`, which are the
   * real paths of folders of the user's. Otherwise it must be one of the workspace that reads unasked.
   */
  refusal(path: string, own: string[] = []): string | undefined {
    if (isForeignShare(path, [...this.#folders, ...own])) return 'is on a network share';
    const trail = linkTrail(path);
    const real = trail.at(-1) ?? path;
    if (own.some((folder) => isInside(real, folder))) {
      if (trail.map(forwardSlashes).some(isCredential)) return REFUSALS['reads-credentials'];
    } else {
      const { code } = this.#surroundings.rateRead({ path: forwardSlashes(path) }).reason;
      const outside = `leads out of ${own.length > 0 ? 'its folder' : 'the workspace'}`;
      if (code !== 'reads-workspace') return REFUSALS[code] ?? outside;
    }
    const rule = this.#restriction(trail);
    if (rule) return `falls under the permission rule "${rule}"`;

    const stats = statOf(path);
    if (!stats) return 'does not exist';
    if (!stats.isFile()) return 'is not a file';
    return stats.size > MAX_BYTES ? 'is larger than 1 MB' : undefined;
  }

  /** `name` is what an error calls the file. */
  async read(path: string, name: string, own?: string[]): Promise<string> {
    const refusal = this.refusal(path, own);
    if (refusal) throw new Error(`${name} ${refusal}.`);
    const bytes = readFileSync(path);
    const encoding = await encodingOf(bytes);
    if (!encoding) throw new Error(`${name} is not text.`);
    return toLf(toText(bytes, encoding));
  }

  /** Only one that names files: to be asked about every read is no wish to do without rules. */
  #restriction(trail: string[]): string | undefined {
    if (this.#restrictions.length === 0) return undefined;
    const ways = trail.flatMap((name) =>
      this.#folders.flatMap((folder) => (isInside(name, folder) ? relative(folder, name) : [])),
    );
    const call = { tool: 'read_file', level: 'safe' } as const;
    const paths = [...trail, ...ways].map(forwardSlashes);
    return this.#restrictions.find(
      (rule) => restricts(rule, { ...call, paths }) && !restricts(rule, call),
    );
  }
}

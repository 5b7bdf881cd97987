import { basename, dirname } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { Mistake } from '../config/mistake.ts';
import type { Ports } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { statOf } from '../sources/files/disk-view.ts';
import type { Journal } from '../store/journal.ts';
import type { Tool } from '../tools/tool.ts';
import type { Library } from './library.ts';
import type { GuideEntry } from './listing.ts';
import type { KnownTool } from './needs.ts';
import { newsIn, wasTouchedBefore } from './news.ts';
import { nestedPlaces, placesOf, type Workspace } from './places.ts';
import type { Shelves } from './shelves.ts';
import { systemPrompt } from './system-prompt.ts';

export type { GuideEntry };

export interface GuideParts {
  home: string;
  ports: Ports;
  secrets: Secrets;
  standsAlone?: boolean;
}

/** A folder, which may not exist, and a glob below it. */
export interface Watched {
  folder: string;
  glob: string;
}

const inUse = (): Promise<typeof import('./in-use.ts')> => import('./in-use.ts');

/** Brings a team's rules and skills into conversations. Most of it loads when there are any. */
export class Guide {
  readonly #parts: GuideParts;
  /** Each turn has a config of its own, so the disk is looked at once a message, not each round. */
  readonly #libraries = new WeakMap<LoadedConfig, Promise<Library | undefined>>();
  /** How many of a turn's events have been heeded. */
  readonly #heeded = new WeakMap<Journal, number>();
  #shelves?: Shelves;
  #withoutFolders?: Guide;

  constructor(parts: GuideParts) {
    this.#parts = parts;
  }

  /** It has the rules and skills of the home alone, and reads no file of the workspace. */
  withoutFolders(): Guide {
    const ports = { ...this.#parts.ports, folders: () => [] };
    return (this.#withoutFolders ??= new Guide({ ...this.#parts, ports }));
  }

  async systemPrompt(config: LoadedConfig): Promise<string> {
    const library = await this.#libraryOf(config);
    return systemPrompt(this.#parts.ports.folders(), await library?.teamLayers());
  }

  /** `load_skill`, if there is anything to load. */
  async tools(config: LoadedConfig): Promise<Tool[]> {
    const library = await this.#libraryOf(config);
    return library?.offered.length ? [(await inUse()).loadSkill(library)] : [];
  }

  /** Before a round, appends the rules and skills that have come to apply. */
  async advise(config: LoadedConfig, journal: Journal, tools: Tool[]): Promise<void> {
    const { events } = journal;
    const heeded = this.#heeded.get(journal);
    const start = heeded ?? events.findLastIndex(({ type }) => type === 'round') + 1;
    this.#heeded.set(journal, events.length);
    const workspace = this.#workspace();
    const news = newsIn(events.slice(start), workspace.folders);
    if (heeded !== undefined && news.messages.length > 0) this.#libraries.delete(config);

    const nested = nestedPlaces(news.paths, workspace);
    const isNeeded = nested.length > 0 || journal.progress.guidance.size > 0;
    const library = await this.#libraryOf(config, isNeeded);
    if (library) await (await inUse()).advise({ library, journal, tools, news, nested });
  }

  /**
   * Whether rules for this file are about to reach the model, which wrote its edit without them. It
   * holds for a path in one round only, so a rule that finds no room blocks nothing.
   */
  async hasUnreadRules(config: LoadedConfig, journal: Journal, path: string): Promise<boolean> {
    const nested = nestedPlaces([path], this.#workspace());
    const library = await this.#libraryOf(config, nested.length > 0);
    if (!library || wasTouchedBefore(path, journal.events)) return false;
    const { unreadRules } = await inUse();
    return (await unreadRules({ library, journal, nested, paths: [path] })).length > 0;
  }

  /**
   * All skills and rules as they are on disk now, but for nested `AGENTS.md` files. With `tools`, a
   * skill that needs one that is not among them has that as a mistake.
   */
  async list(config: LoadedConfig, tools?: KnownTool[]): Promise<GuideEntry[]> {
    const library = await this.#look(config);
    return library ? (await inUse()).listOf(library, tools) : [];
  }

  /** Those of `list`, and those of the system prompt file and of the folders. */
  async mistakes(config: LoadedConfig, tools?: KnownTool[]): Promise<Mistake[]> {
    const library = await this.#look(config);
    return library ? (await inUse()).mistakesOf(library, tools) : [];
  }

  /** Where a change can alter `list` or `mistakes`. A conversation needs no watcher. */
  watched({ skills, systemPromptFile: file }: LoadedConfig): Watched[] {
    const one = (path: string): Watched => ({ folder: dirname(path), glob: basename(path) });
    const watched = placesOf(this.#workspace(), skills.paths).map(({ holds, path }) =>
      holds === 'agents' ? one(path) : { folder: path, glob: '**' },
    );
    return file ? [...watched, one(file)] : watched;
  }

  #workspace(): Workspace {
    const { home, ports, standsAlone } = this.#parts;
    return { home, folders: ports.folders(), restricted: ports.restricted(), standsAlone };
  }

  async #libraryOf(config: LoadedConfig, isNeeded = false): Promise<Library | undefined> {
    const known = this.#libraries.get(config);
    if (known && (!isNeeded || (await known))) return known;
    const library = this.#look(config, isNeeded);
    this.#libraries.set(config, library);
    return library;
  }

  async #look(config: LoadedConfig, isNeeded = false): Promise<Library | undefined> {
    const workspace = this.#workspace();
    const { skills, systemPromptFile } = config;
    const places = placesOf(workspace, skills.paths).filter(
      ({ path }) => skills.paths.includes(path) || statOf(path),
    );
    if (places.length === 0 && !systemPromptFile && !isNeeded) return undefined;
    const { Shelves } = await inUse();
    this.#shelves ??= new Shelves(this.#parts.secrets, this.#parts.ports.log);
    return this.#shelves.open(places, workspace, config);
  }
}

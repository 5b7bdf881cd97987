// Appends the rules and skills that have come to apply. Nothing that was sent before changes.
import { basename, dirname } from 'node:path';
import { describe, type Message, type Problem } from '../conversation/messages.ts';
import type { Journal } from '../store/journal.ts';
import type { Tool } from '../tools/tool.ts';
import { catalogueOf, isListed } from './catalogue.ts';
import { type Choice, chosenFor, namedIn } from './choice.ts';
import type { Entry } from './entry.ts';
import { readNested, unreadRules } from './file-rules.ts';
import type { Library } from './library.ts';
import { slowPatternsOf } from './listing.ts';
import { neededBy, problemsOf } from './needs.ts';
import { LOAD_SKILL, NEW_SKILLS, type News } from './news.ts';
import { AGENTS_FILE, nestedPlaces, type Place } from './places.ts';
import { rulesIn } from './system-prompt.ts';
import { MAX_UNASKED_BYTES, textOf } from './text.ts';

const NO_ROOM = 'These apply too, but there is no room for them. Load or read what you need:';

interface Occasion {
  library: Library;
  journal: Journal;
  tools: Tool[];
  news: News;
  /** The nested `AGENTS.md` files that `news` touches. */
  nested: Place[];
}

export function advise(occasion: Occasion): Promise<void> {
  return new Advice(occasion).give();
}

class Advice {
  readonly #occasion: Occasion;
  readonly #library: Library;
  readonly #journal: Journal;
  #room = MAX_UNASKED_BYTES;
  readonly #leftOut = new Set<Entry>();

  constructor(occasion: Occasion) {
    this.#occasion = occasion;
    this.#library = occasion.library;
    this.#journal = occasion.journal;
  }

  async give(): Promise<void> {
    const { messages, requested, paths } = this.#occasion.news;
    const library = this.#library;
    if (messages.length > 0) await this.#catchUp();
    for (const entry of requested.flatMap((id) => library.find(id) ?? [])) {
      if (!entry.byHand) await this.#bring({ entry, why: { code: 'guidance-loaded' } }, true);
    }
    for (const choice of messages.flatMap((message) => namedIn(message, library))) {
      if (library.isUsable(choice.entry)) await this.#bring(choice, true);
      else this.#warn({ code: 'skill-unusable', args: { name: choice.entry.name } });
    }
    for (const choice of await unreadRules({ ...this.#occasion, paths })) await this.#bring(choice);
    for (const message of messages) {
      for (const choice of await chosenFor(message, library)) await this.#bring(choice);
    }
    if (messages.length > 0) library.usable.flatMap(slowPatternsOf).forEach(library.sources.report);
    if (this.#leftOut.size > 0) this.#list(NO_ROOM, [...this.#leftOut]);
  }

  /** Tells of the files that have come or changed since the model heard of them. */
  async #catchUp(): Promise<void> {
    const library = this.#library;
    const { request, progress } = this.#journal;
    const inPrefix = rulesIn(request.prefix?.system ?? '');
    for (const { entry, text } of await library.standing()) {
      const told = progress.guidance.get(entry.id)?.text ?? inPrefix.get(entry.id);
      if (text !== told) this.#append({ entry, why: { code: 'guidance-always' } }, text, told);
    }
    for (const { id, path, why, text: told } of Array.from(progress.guidance.values())) {
      const entry = basename(path) === AGENTS_FILE ? await this.#nestedAt(path) : library.find(id);
      if (!entry || why.code === 'guidance-always') continue;
      const text = await this.#textOf({ entry, why });
      if (text === told) continue;
      this.#append({ entry, why }, text, told);
      await this.#bringNeeded(entry, true);
    }
    this.#tellOfNewSkills();
  }

  async #nestedAt(path: string): Promise<Entry | undefined> {
    const place = nestedPlaces([dirname(path)], this.#library.sources.workspace).at(-1);
    return place?.path === path ? readNested(place, this.#library) : undefined;
  }

  /** If `load_skill` came after the prefix, the note that tells of new tools has its catalogue. */
  #tellOfNewSkills(): void {
    const { request, events } = this.#journal;
    const declared = request.prefix?.tools.find(({ name }) => name === LOAD_SKILL)?.description;
    const current = this.#occasion.tools.find(({ name }) => name === LOAD_SKILL)?.description;
    if (!declared || !current || declared === current) return;
    const notes = events.flatMap((event) =>
      event.type === 'note' && event.text.startsWith(NEW_SKILLS) ? event.text : [],
    );
    const told = [declared, ...notes].join('\n');
    const added = this.#library.offered.filter(
      (entry) => isListed(entry, current) && !isListed(entry, told),
    );
    if (added.length > 0) this.#list(NEW_SKILLS, added);
  }

  /** What nobody has asked for must fit the room that is left. */
  async #bring(choice: Choice, isAsked = false): Promise<void> {
    if (await this.#add(choice, isAsked)) await this.#bringNeeded(choice.entry, isAsked);
  }

  async #bringNeeded(root: Entry, isAsked: boolean): Promise<void> {
    const added = [root];
    for (const [entry, { name }] of neededBy(root, this.#library)) {
      const why: Message = { code: 'guidance-needed', args: { name } };
      if (await this.#add({ entry, why }, isAsked && this.#room > 0)) added.push(entry);
    }
    const problems = added.flatMap((each) => problemsOf(each, this.#library, this.#occasion.tools));
    // Each skill of a circle would report the same one.
    const cycle = problems.find(({ code }) => code === 'skill-cycle');
    for (const problem of problems) {
      if (problem.code !== 'skill-cycle' || problem === cycle) this.#warn(problem);
    }
  }

  async #add(choice: Choice, isAsked: boolean): Promise<boolean> {
    const { entry, why } = choice;
    const told = this.#journal.progress.guidance.get(entry.id)?.text;
    const isStanding = entry.applies === 'always' && this.#library.isUsable(entry);
    // Only other arguments make another text of a skill that is active.
    if (isStanding || (told !== undefined && why.args?.given === undefined)) return false;
    const text = isAsked || this.#room > 0 ? await this.#textOf(choice) : undefined;
    if (text === told && told !== undefined) return false;
    // The tags around it count too, or there would be room for any number of empty skills.
    this.#room -= Buffer.byteLength(`${text}${entry.name}<skill name=""></skill>`);
    if (text === undefined || (this.#room < 0 && !isAsked)) {
      this.#leftOut.add(entry);
      return false;
    }
    this.#append(choice, text, told);
    return true;
  }

  #textOf({ entry, why }: Choice): Promise<string> {
    return textOf(entry, this.#library.sources, { given: why.args?.given?.toString() });
  }

  #append({ entry, why }: Choice, text: string, told?: string): void {
    const { kind, id, name, path } = entry;
    if (told !== undefined) this.#note(`This ${kind} takes the place of the earlier ${id}:`);
    const { secrets } = this.#library.sources;
    const about = { kind, id, name: secrets.mask(name), path, why: this.#masked(why) };
    this.#journal.append({ type: 'guidance', ...about, text });
  }

  #warn(problem: Problem): void {
    this.#journal.append({ type: 'warning', problem: this.#masked(problem) });
    if (problem.code !== 'skill-cycle') this.#note(describe(problem));
  }

  #list(heading: string, entries: Entry[]): void {
    const text = `${heading}\n${catalogueOf(entries, this.#library.sources.secrets)}`;
    this.#journal.append({ type: 'note', text });
  }

  #note(text: string): void {
    this.#journal.append({ type: 'note', text: this.#library.sources.secrets.mask(text) });
  }

  #masked<Coded extends Message | Problem>(coded: Coded): Coded {
    if (!coded.args) return coded;
    const { secrets } = this.#library.sources;
    const args = Object.entries(coded.args).map(([key, value]) => [key, secrets.mask(`${value}`)]);
    return { ...coded, args: Object.fromEntries(args) };
  }
}

// Undoes the files of a span, each once its old place is free.
import { hash } from 'node:crypto';
import { basename, dirname, join, sep } from 'node:path';
import { sumUp } from '../conversation/changed-files.ts';
import type { FileName } from '../conversation/changes.ts';
import type { Files, Log } from '../ports.ts';
import { isInGit, statItself } from '../sources/files/places.ts';
import type { Hosts } from '../sources/ssh/hosts.ts';
import type { Attachments } from '../store/attachments.ts';
import { Folders } from './folders.ts';
import { changesPlace } from './ledger.ts';
import { conflict, failureOf, refusal } from './obstacle.ts';
import { checkOnDisk, type Disk, homeOf, isAtHome, isHomeFree, undoOnDisk } from './on-disk.ts';
import type { Job, Selection } from './selection.ts';
import type { Failure, Success } from './types.ts';

export interface RunParts {
  files: Files;
  workspace: string[];
  hosts: Hosts;
  attachments: Attachments;
  log: Log;
  signal: AbortSignal;
}

export type Outcomes = Map<Job, Success | Failure>;

export function isSuccess(outcome: Success | Failure | undefined): outcome is Success {
  return outcome !== undefined && !('reason' in outcome);
}

export class UndoRun {
  readonly #selection: Selection;
  readonly #parts: RunParts;
  readonly #disk: Disk;
  readonly #outcomes: Outcomes = new Map();

  constructor(selection: Selection, parts: RunParts) {
    this.#selection = selection;
    this.#parts = parts;
    const folders = new Folders(selection.deeds, parts.workspace);
    this.#disk = { ...parts, folders, ledger: selection.ledger };
  }

  /** Never rejects: what goes wrong is the outcome of a file. */
  async run(): Promise<Outcomes> {
    const { jobs } = this.#selection;
    for (const job of jobs) await this.#attempt(job, async () => verdictOfLog(job));
    await this.#takeUpRing(this.#open(jobs));
    await this.#inOrder(jobs.filter(({ steps }) => steps[0]?.type !== 'folder'));
    // What is left has something in its way, or is an empty folder.
    for (const job of this.#open(jobs)) await this.#undo(job);
    this.#takeBackFolders();
    return this.#outcomes;
  }

  /** An earlier undo was killed while a file stood aside, and some of its ring may be back. */
  async #takeUpRing(jobs: Job[]): Promise<void> {
    const moved = jobs.filter((job) => job.at && homeOf(job));
    for (const job of moved) {
      await this.#attempt(job, async () => {
        const aside = asideOf(job.at!);
        if (!statItself(aside.path)) return;
        job.at = aside;
        await this.#undoAtHome(this.#open(moved).filter(isAtHome));
      });
    }
  }

  async #inOrder(jobs: Job[]): Promise<void> {
    for (let open = this.#open(jobs); open.length > 0; open = this.#open(jobs)) {
      await this.#undoThoseFree(open);
      if (this.#open(jobs).length < open.length) continue;
      const ring = ringAmong(open);
      if (!ring) return;
      await (ring.some(isAtHome) ? this.#undoAtHome(ring) : this.#undoRing(ring));
    }
  }

  async #undoThoseFree(jobs: Job[]): Promise<void> {
    for (const job of jobs) {
      await this.#attempt(job, async () =>
        isHomeFree(job, this.#disk) ? this.#carryOut(job) : undefined,
      );
    }
  }

  /** They have traded places again, as when a fork has undone the same swap. */
  async #undoAtHome(ring: Job[]): Promise<void> {
    for (const job of ring) {
      await this.#attempt(job, () => this.#carryOut({ ...job, at: homeOf(job) }));
    }
  }

  /** Each waits for the next, as after a swap. The first steps aside until the others are back. */
  async #undoRing(ring: [Job, ...Job[]]): Promise<void> {
    for (const job of ring) await this.#attempt(job, () => checkOnDisk(job, this.#disk));
    if (this.#open(ring).length < ring.length) return;

    const [first, ...others] = ring;
    const { files } = this.#disk;
    const at = first.at!;
    const aside = asideOf(at);
    await this.#attempt(first, async () => {
      await files.move(at.path, aside.path);
      await this.#undoThoseFree(others.toReversed());
      return this.#carryOut({ ...first, at: aside }).catch(async (error) => {
        await files.move(aside.path, at.path).catch(() => {
          throw new Error(`It is now at ${aside.path}.`);
        });
        throw error;
      });
    });
  }

  #undo(job: Job): Promise<void> {
    return this.#attempt(job, () => this.#carryOut(job));
  }

  async #carryOut(job: Job): Promise<Success> {
    this.#parts.signal.throwIfAborted();
    const host = job.steps[0]?.host;
    if (!host) return undoOnDisk(job, this.#disk);
    const { undoOnHost } = await import('./on-host.ts');
    return undoOnHost(host, job, { ...this.#parts, deeds: this.#selection.deeds });
  }

  /** The job stays open if `work` gives nothing. */
  async #attempt(job: Job, work: () => Promise<Success | void>): Promise<void> {
    const outcome = await work().catch((error) => failureOf(error, sumUp(job.steps)));
    if (outcome) this.#outcomes.set(job, outcome);
  }

  #open(jobs: Job[]): Job[] {
    return jobs.filter((job) => !this.#outcomes.has(job));
  }

  #takeBackFolders(): void {
    const { jobs, deeds } = this.#selection;
    const succeeded = jobs.filter((job) => isSuccess(this.#outcomes.get(job)));
    const taken = new Set(succeeded.flatMap(({ steps }) => steps));
    for (const deed of deeds.toReversed()) {
      const open = deed.steps.filter(({ undone, host }) => !undone && !host);
      if (open.length === 0 || !open.every((step) => taken.has(step))) continue;
      try {
        this.#disk.folders.takeBack(deed);
      } catch (error) {
        // The files are back, and that must still be noted.
        this.#parts.log.error(error as Error);
      }
    }
  }
}

/** The same for every undo, so that the next one finds what a kill has left there. */
function asideOf(file: FileName): FileName {
  const name = `.belay-aside-${hash('sha256', basename(file.path)).slice(0, 12)}`;
  return { ...file, path: join(dirname(file.path), name) };
}

/** What can be said without a look at the file. */
function verdictOfLog({ steps, later, at }: Job): Success | undefined {
  const [first, last] = [steps[0]!, steps.at(-1)!];
  const file = sumUp(steps);
  if (!first.from && !last.to) return { outcome: 'undone' };
  if (isInGit(file.path)) throw refusal('undo-git', file);
  // An edit can be taken out of a file wherever that has been moved to.
  const isInTheWay = later.some(
    (step) => !step.to || (changesPlace(step) && steps.some(changesPlace)),
  );
  if (isInTheWay) throw conflict('undo-later-turn', file);
  if (at || !last.to || first.type === 'folder') return undefined;
  if (first.from) throw conflict('undo-gone', file);
  return { outcome: 'already' };
}

function ringAmong(jobs: Job[]): [Job, ...Job[]] | undefined {
  const occupant = (job: Job): Job | undefined => {
    const home = homeOf(job)?.path + sep;
    return jobs.find(({ at }) => at && home.startsWith(at.path + sep));
  };
  const seen = new Set<Job>();
  for (const start of jobs) {
    const chain: Job[] = [];
    let job: Job | undefined = start;
    for (; job && !seen.has(job); job = occupant(job)) {
      seen.add(job);
      chain.push(job);
    }
    if (job && chain.includes(job)) return [job, ...chain.slice(chain.indexOf(job) + 1)];
  }
  return undefined;
}

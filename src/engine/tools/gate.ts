import { relative, sep } from 'node:path';
import type { Config } from '../config/schema.ts';
import { nameOf } from '../conversation/changes.ts';
import {
  hostsIn,
  type Proposal,
  type Rating,
  type Ruling,
  type Scope,
} from '../conversation/events.ts';
import type { Progress } from '../conversation/progress.ts';
import { workspaceOf } from '../ports.ts';
import type { CommandPart } from '../safety/commands/verdict.ts';
import { type Case, decide, type Offers, offersFor, type Policy } from '../safety/policy.ts';
import { holdsMask } from '../safety/secrets/masks.ts';
import type { StandingRules } from '../store/standing-rules.ts';
import { beyondRole, type Caller } from '../team/role.ts';
import type { Action } from './tool.ts';

export interface GateParts {
  config: Config;
  folders: string[];
  rules: StandingRules;
  restricted(): boolean;
  caller?: Caller;
  /** Absent when a command is only being rated. */
  conversation?: {
    id: string;
    grants: Pick<Progress, 'applyEdits' | 'rootHosts' | 'fetchHosts' | 'mode'>;
  };
}

export interface Judgement extends Offers {
  ruling: Ruling;
}

/** Holds a call up against the role, the mode, the user's rules and what they chose to always allow. */
export class Gate {
  readonly #parts: GateParts;

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  /** `text` is all that the call was given, to look for masks in. */
  async judge(tool: string, text: string, action: Omit<Action, 'run'>): Promise<Judgement> {
    const given = this.#caseOf(tool, text, action);
    const policy = this.#policy();
    const first = decide(given, policy);
    const reason = first.decision !== 'refuse' && beyondRole(this.#parts.caller?.role, action);
    if (reason) {
      return { ruling: { decision: 'refuse', by: 'belay', rating: { ...action.rating, reason } } };
    }
    if (first.decision !== 'ask') return { ruling: first };

    // Read anew each time, so that a rule revoked in any window ends at once.
    const widened = { ...policy, allow: [...policy.allow, ...(await this.#standing(given))] };
    const ruling = decide(given, widened);
    return { ruling, ...offersFor(given, ruling, widened) };
  }

  /** What would become of `tool`'s reading this file. */
  async judgeRead(tool: string, { path, read }: { path: string; read: Rating }): Promise<Ruling> {
    return (await this.judge(tool, '', { rating: read, proposal: { kind: 'read', path } })).ruling;
  }

  allowAlways(tool: string, patterns: string[], scope: Scope): Promise<void> {
    const { rules, folders, conversation } = this.#parts;
    const only = scope === 'workspace' ? null : (conversation?.id ?? '');
    return rules.add(workspaceOf(folders), only, tool, patterns);
  }

  /** None for a high risk: the same words may have been harmless when they were allowed. */
  async #standing({ tool, rating }: Case): Promise<string[]> {
    if (rating.level !== 'safe' && rating.level !== 'medium') return [];
    const { rules, folders, conversation } = this.#parts;
    const all = await rules.list(workspaceOf(folders));
    return all
      .filter((rule) => rule.tool === tool)
      .filter((rule) => rule.conversation === null || rule.conversation === conversation?.id)
      .map(({ pattern }) => pattern);
  }

  #policy(): Policy {
    const { config, restricted, conversation } = this.#parts;
    const { strict, groups } = config.ssh;
    const pinnedGroups = Object.entries(groups).filter(([name]) => strict.includes(name));
    return {
      mode: config.safety,
      ...config.permissions,
      restricted: restricted(),
      onlyReads: conversation?.grants.mode === 'plan',
      strictHosts: [...strict, ...pinnedGroups.flatMap(([, members]) => members)],
      applyEdits: conversation?.grants.applyEdits !== undefined,
      rootHosts: [...(conversation?.grants.rootHosts ?? [])],
      fetchHosts: [...(conversation?.grants.fetchHosts ?? [])],
    };
  }

  #caseOf(
    tool: string,
    text: string,
    { rating, proposal, parts = [], keepsSecrets }: Omit<Action, 'run'>,
  ): Case {
    return {
      tool,
      rating,
      parts,
      hosts: hostsIn(proposal),
      ...this.#subjectOf(proposal, parts),
      readsFiles: proposal.kind === 'read',
      isForm: proposal.kind === 'form',
      holdsMask: !keepsSecrets && holdsMask(text),
    };
  }

  /** What the patterns of rules are held against. */
  #subjectOf(proposal: Proposal, parts: CommandPart[]): Partial<Case> {
    if (proposal.kind === 'command') return { command: { text: proposal.command, parts } };
    if (proposal.kind === 'move' || proposal.kind === 'delete') {
      const tops = proposal.kind === 'move' ? [proposal, proposal.to] : [proposal];
      const names = tops.flatMap((top) => proposal.entries.map((entry) => nameOf(entry, top)));
      const [paths, ...otherFiles] = names.map(({ path }) => this.#spellings(path));
      return { paths, otherFiles };
    }
    if (proposal.kind !== 'fetch') {
      return 'path' in proposal ? { paths: this.#spellings(proposal.path) } : {};
    }
    const { host, hostname, pathname } = new URL(proposal.url);
    return { site: host, paths: [host, hostname, host + pathname] };
  }

  #spellings(path: string): string[] {
    const inFolders = this.#parts.folders.filter((folder) => path.startsWith(folder + sep));
    return [path, ...inFolders.map((folder) => relative(folder, path))].map((each) =>
      each.replaceAll(sep, '/'),
    );
  }
}

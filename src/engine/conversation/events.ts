// A conversation is an append-only list of these events. Everything else is a view of it.
// They are stored as they are, so a change of shape needs a migration in store/migrations.ts.
import type { FileChange, Relocation, Undone } from './changes.ts';
import type { Compaction, LearnedWindow } from './compaction.ts';
import type { Form } from './forms.ts';
import type { Guidance } from './guidance.ts';
import type { HostReport, Target } from './hosts.ts';
import type { Recalled } from './memories.ts';
import type { Message, Problem } from './messages.ts';
import type { AgentSession, ModelChoice } from './model-choice.ts';
import type { Nested } from './nested.ts';
import type { Usage } from './usage.ts';
import type { Image, UserMessage } from './user-message.ts';

export type { FileChange, Image, Usage };

export type JsonSchema = Record<string, unknown>;

export interface ToolDeclaration {
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export interface ToolCall {
  /** Unique in the conversation, whatever the provider sent. */
  id: string;
  name: string;
  /** JSON as the model wrote it, valid or not. */
  arguments: string;
}

export type RiskLevel = 'safe' | 'low' | 'medium' | 'high' | 'critical' | 'refused';

export interface Rating {
  level: RiskLevel;
  reason: Message;
}

/** What a call is about to do, exactly as the user is shown it. */
export type Proposal =
  | {
      kind: 'command';
      command: string;
      cwd: string;
      /** Absent on this machine. */
      hosts?: string[];
      /** The host that it has been tried on. To approve is to continue with the others. */
      triedOn?: string;
      /** It goes on running after the call has returned. */
      background?: true;
    }
  | { kind: 'read'; path: string; host?: string }
  | ({ kind: 'edit' } & FileChange)
  /** `version` differs once anything that it takes has changed. */
  | (Relocation & { version: string })
  /** A tool of another source. `arguments` is all that it will be sent, as JSON. */
  | {
      kind: 'call';
      source: string;
      tool: string;
      arguments: string;
      /** For an API: the method and the URL. */
      request?: string;
    }
  | { kind: 'fetch'; url: string }
  /** The model or a running call asks the user. To approve is to submit, with the values as JSON in `edited`. */
  | ({ kind: 'form' } & Form);

export type Scope = 'conversation' | 'workspace';

export type SafetyMode = 'strict' | 'balanced' | 'permissive';

/** What the policy makes of a call, and on whose word. */
export interface Ruling {
  decision: 'run' | 'ask' | 'refuse';
  /** `belay` stands for what no setting changes, and `grant` for "apply edits" or "read as root". */
  by: SafetyMode | 'rule' | 'grant' | 'belay';
  /** The pattern of the user's rule. */
  rule?: string;
  rating: Rating;
}

export interface Question {
  rating: Rating;
  proposal: Proposal;
  /** What "always allow" would allow. Absent where that is not on offer. */
  patterns?: string[];
  /** "Read as root on these hosts in this conversation" is on offer. */
  offersRoot?: boolean;
}

export interface Answer {
  approved: boolean;
  /** With a rejection: the user's words for the model. */
  note?: string;
  /** With an accepted edit: also apply later low-risk edits without asking. */
  applyEdits?: 'turn' | 'conversation';
  /** With an approval that offers `patterns`: let them run without asking from now on. */
  allow?: Scope;
  /** With an approval that offers it: `sudo` before a safe command no longer asks on its hosts. */
  readAsRoot?: boolean;
  /** The user said yes a second time. A critical call is not approved without it. */
  confirmed?: boolean;
  /** Set when a host declines because there is nobody to ask. */
  unattended?: boolean;
  /** A form was not filled in in time. */
  expired?: boolean;
}

/** How much of which version of a file the model has seen. */
export interface Sighting {
  /** Absolute, and led by the host if it is not on this machine. */
  path: string;
  hash: string;
  /** Lines seen, counted from the top without a gap. */
  lines: number;
  whole: boolean;
}

export interface PlanStep {
  text: string;
  done: boolean;
}

export type ResultData =
  | ({ kind: 'edit' } & FileChange)
  | Relocation
  | { kind: 'command'; exitCode?: number }
  /** A background command has started, written something new, or ended. */
  | { kind: 'background'; id: string; running: boolean }
  | { kind: 'plan'; steps: PlanStep[] };

export interface ToolResult {
  success: boolean;
  /** For the model. */
  message: string;
  /** For the card. */
  data?: ResultData;
  /** For both. */
  images?: Image[];
  saw?: Sighting;
  /** When the source gave this answer, if it is from the cache. */
  cachedAt?: number;
}

/** Why a call has no result of its own. */
export type Cut = 'rejected' | 'refused' | 'stopped' | 'interrupted';

export type Ending =
  /** With `planned`, the answer is a plan that the user may have carried out. */
  | { reason: 'finished'; planned?: true }
  | { reason: 'stopped' | 'interrupted' }
  /** It ran out of rounds, output tokens or budget, or a call was declined with nobody to ask. */
  | { reason: 'round-limit' | 'token-limit' | 'budget' | 'declined' }
  | { reason: 'failed'; problem: Problem };

export type SourceKind = 'server' | 'api' | 'agent' | 'script' | 'form';

export interface SourceStatus {
  name: string;
  state: 'starting' | 'ready' | 'down';
  tools: number;
  /** Changes with any of its tools. */
  digest: string;
}

export type Delta =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** A sample of a running call's output. Its result has the real thing. */
  | { type: 'output'; call: string; text: string };

export type EventBody =
  | Delta
  /** The start of every request from here on. */
  | {
      type: 'prefix';
      system: string;
      tools: ToolDeclaration[];
      /** The names of Belay's own tools, declared or not. */
      own: string[];
      folders: string[];
      targets: Target[];
      /** The context that it was made to fit, if that is a small one. */
      window?: number;
    }
  | ({ type: 'user' } & UserMessage)
  /** The user asked to go on, or to try again, without a new message. */
  | { type: 'continue' }
  /** The user has switched the model within a turn. It holds from the next request on. */
  | { type: 'choice'; choice: ModelChoice }
  /** Belay's own words to the model. The lists name the background commands that they tell of. */
  | { type: 'note'; text: string; ended?: string[]; running?: string[] }
  /** Something that the user's message names, such as a resource of an MCP server. */
  | {
      type: 'context';
      label: string;
      text: string;
      /** In JSON mode, the attachment with the file that the node was taken from. */
      version?: string;
    }
  | ({ type: 'guidance' } & Guidance)
  | { type: 'recall'; items: Recalled[] }
  /** A summary is asked for. Unless a `compaction` follows, nothing has come of it. */
  | { type: 'compacting' }
  | ({ type: 'compaction' } & Compaction)
  | ({ type: 'window' } & LearnedWindow)
  | ({ type: 'nested' } & Nested)
  /** What a request outside the rounds has used, such as one for a summary. */
  | { type: 'spent'; usage: Usage; total: Usage }
  /** Whenever it has changed: the outside sources, and how Belay's own tools differ from the prefix. */
  | { type: 'sources'; sources: SourceStatus[]; ownChanges?: string }
  /** A request goes out. Text and reasoning that no `reply` or `done` has closed are void. */
  | { type: 'round'; model: string; contextTokens?: number; agent?: AgentSession }
  /** The request failed, and its text and reasoning are void. Another follows after `waitMs`. */
  | { type: 'retry'; problem: Problem; attempt: number; attempts: number; waitMs: number }
  | {
      type: 'reply';
      calls: ToolCall[];
      /** No model's call: it comes of JSON mode's answer, a user's trial or an outside agent. */
      own?: 'json' | 'hand' | 'agent';
      /** How full its context is, where an outside agent tells that. */
      fill?: { used: number; size: number };
      /** The reply hit the output limit, so its last call may be incomplete. */
      truncated?: boolean;
      usage?: Usage;
      /** The conversation's usage so far, so that a view of its last page can show it. */
      total: Usage;
      /** Opaque fields that the provider wants back with this reply. */
      echo?: Record<string, unknown>;
      /** In a copy, such as a fork: the conversation in which its calls were made. */
      origin?: string;
    }
  /** `target` is the command or the path. A command that the user edits is rated again. */
  | ({ type: 'rated'; call: string; target: string; hosts?: string[] } & Ruling)
  /** Waits until an `answer`, a newer `approval` or a `result` for the same call. */
  | ({ type: 'approval'; call: string } & Question)
  | ({ type: 'answer'; call: string } & Answer)
  | { type: 'start'; call: string; rating: Rating }
  /** An outside agent has begun the call by itself, unless it asks after all and `rated` follows. */
  | { type: 'unchecked'; call: string; target: string }
  | ({ type: 'host'; call: string } & HostReport)
  /** A part of the call is done. The rest, in `arguments`, is rated and approved anew. */
  | { type: 'paused'; call: string; message: string; arguments: string }
  /** `output` is the handle of the stored whole, if the message is only its head and tail. */
  | ({ type: 'result'; call: string; cut?: Cut; ms?: number; output?: string } & ToolResult)
  /** Something that the user should know, which does not end the turn. */
  | { type: 'warning'; problem: Problem }
  | ({ type: 'done' } & Ending)
  | Aside;

/** What happens between turns. */
export type Aside =
  | ({ type: 'undone' } & Undone)
  /** What the request for learning from an earlier turn has used. */
  | { type: 'learned'; usage: Usage; total: Usage };

/**
 * `seq` counts from 1 without gaps. Deltas that are stored joined share one `seq`, so only a live
 * listener sees a number twice.
 */
export type Event = EventBody & { seq: number; at: number };

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;

export interface ConversationSummary {
  id: string;
  title: string;
  updatedAt: number;
}

/** Consecutive events. A page starts with the conversation or with a `round`. */
export interface Page {
  events: Event[];
  hasEarlier: boolean;
}

/** Undefined on this machine. */
export function hostsIn(proposal: Proposal): string[] | undefined {
  if (proposal.kind === 'command') return proposal.hosts;
  return 'host' in proposal && proposal.host !== undefined ? [proposal.host] : undefined;
}

/** What a call acts on, in one line for the audit trail. */
export function targetOf(proposal: Proposal): string {
  switch (proposal.kind) {
    case 'command':
      return proposal.command;
    case 'read':
    case 'edit':
    case 'delete':
      return proposal.path;
    case 'move':
      return `${proposal.path} → ${proposal.to.path}`;
    case 'call':
      return proposal.request ? `${proposal.request} ${proposal.arguments}` : proposal.arguments;
    case 'fetch':
      return proposal.url;
    case 'form':
      return proposal.message;
  }
}

/** Whether a turn is under way when this is the last event. */
export function isInTurn({ type }: EventBody): boolean {
  return type !== 'done' && type !== 'undone' && type !== 'learned';
}

export function isDelta<Body extends EventBody>(event: Body): event is Body & Delta {
  return event.type === 'text' || event.type === 'reasoning' || event.type === 'output';
}

import type { ZodType } from 'zod';
import type {
  Event,
  JsonSchema,
  Proposal,
  Rating,
  RiskLevel,
  Ruling,
  Sighting,
} from '../conversation/events.ts';
import type { Form, FormValues } from '../conversation/forms.ts';
import type { HostReport } from '../conversation/hosts.ts';
import type { PendingCall } from '../conversation/progress.ts';
import type { Ports } from '../ports.ts';
import type { CommandPart } from '../safety/commands/verdict.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Surroundings } from '../safety/surroundings.ts';
import type { EditSeries } from '../sources/edits/series.ts';
import type { BackgroundCommands } from '../sources/shell/background/commands.ts';
import type { Attachments } from '../store/attachments.ts';
import type { Caller } from '../team/role.ts';
import type { Outcome } from './outcome.ts';

/** A result longer than this reaches the model as head and tail. A tool that pages stays below. */
export const MAX_RESULT_BYTES = 48_000;
const MIN_RESULT_BYTES = 1_500;

/** The same for this model: a result takes about a sixth of a small window. */
export function resultBytes({ window = Infinity }: Pick<ToolContext, 'window'>): number {
  return Math.min(MAX_RESULT_BYTES, Math.max(MIN_RESULT_BYTES, Math.floor(window / 2)));
}

export interface ToolContext extends Pick<Ports, 'files' | 'ripgrep'> {
  conversation: string;
  folders: string[];
  attachments: Attachments;
  background: BackgroundCommands;
  surroundings: Surroundings;
  secrets: Secrets;
  caller?: Caller;
  /** The tokens that the model can hold, if that is known. */
  window?: number;
  /** The variables that commands get. */
  environment: NodeJS.ProcessEnv;
  /** What the model last saw of the file with this `FileRef.id`. */
  lastSeen(id: string): Sighting | undefined;
  /** What the mode and the user's rules would say if `tool` were to read this file. */
  judgeRead(tool: string, file: { path: string; read: Rating }): Promise<Ruling>;
  edits: EditSeries;
  /** What has happened in this turn so far. */
  turnEvents(): Event[];
  /** All that the model can call now. */
  tools(): Tool[];
  /** Aborts on Stop and when the host closes. */
  signal: AbortSignal;
}

export interface Run {
  /** Aborts on Stop and when the host closes. */
  signal: AbortSignal;
  /** Shown live, and put before the result's message. Any amount is fine. */
  output(text: string): void;
  /** For the row of a host on the card. */
  report(report: HostReport): void;
  /** Asks the user. Undefined if they decline, or nobody is there. */
  form(form: Form): Promise<FormValues | undefined>;
  /** Runs a sub-agent, and gives its findings. Absent within one. */
  delegate?(task: string): Promise<Outcome>;
  /** Whose turn it is, for a source that serves many users at once. */
  owner?: string;
  /** The text that the user accepted, when they changed a proposed edit. */
  edited?: string;
}

/** A call has done a part of its work, and the user may look at that before the rest is done. */
export interface Pause {
  message: string;
  /** The arguments of the rest. */
  rest: object;
  /** Whoever was asked about the call is asked again, whatever the policy says of the rest. */
  waits?: true;
}

export interface Action {
  rating: Rating;
  proposal: Proposal;
  /** What a command is made of, for the user's rules to match. */
  parts?: CommandPart[];
  /** It puts the real values back for masks in its arguments, so those need not be refused. */
  keepsSecrets?: true;
  /** Its proposal holds a real secret, as an outside agent's can, so the log gets it masked. */
  holdsSecret?: boolean;
  /** With `cut`, the message says how far it got before Stop. */
  run(run: Run): Promise<Outcome | Pause>;
}

/** A tool's errors go back to the model as a failed result, so word them as advice. */
export interface Tool<Args = unknown> {
  name: string;
  description: string;
  parameters: ZodType<Args>;
  /** Declared in place of `parameters`, for a tool that comes with a JSON schema. */
  inputSchema?: JsonSchema;
  /** Changes whenever the declaration does. With it, a schema need not be built until it is used. */
  digest?: string;
  /** Further words that `find_tools` knows it by, and that the model is not sent. */
  keywords?: string;
  /** Absent for Belay's own. */
  source?: string;
  /** Such as `files`, or an API's tag. Tools can be switched off by it. */
  category?: string;
  /** For how long a result of a safe call may be given again. */
  cacheSeconds?: number;
  /** The level of an ordinary call, for lists. What counts is each call's own rating. */
  risk: RiskLevel;
  /** It is seldom needed, so it is only named, and reached through `call_tool`. */
  undeclared?: true;
  /** A few words beside that name, if it does not say what the tool is for. */
  hint?: string;
  /**
   * Works out what the call would do, and changes nothing. After a reload it runs again, and a
   * waiting approval stands only if the proposal comes out the same.
   */
  prepare(args: Args, context: ToolContext, call: Pick<PendingCall, 'hosts'>): Promise<Action>;
}

/** Infers a tool's argument type from its schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}

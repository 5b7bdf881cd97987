import type { LoadedConfig } from '../../engine/config/load.ts';
import { SetupError } from '../../engine/programs/setup-error.ts';
import type { SourceParts } from '../../engine/tools/source.ts';

/** What the client needs of the rest of Belay. */
export interface Parts extends Omit<SourceParts, 'changed'> {
  config(): LoadedConfig;
  /** The patterns that the user chose to always allow in this workspace. */
  standingRules(): Promise<string[]>;
  /** How long a question waits for a server that Belay has to start, if longer than for others. */
  programWaitMs?: number;
}

export interface ServerState {
  name: string;
  /** The file or the settings that it stands in. */
  source: string;
  state: 'starting' | 'ready' | 'down';
  /** Masked. */
  fault?: string;
  /** `signIn` would mend it. */
  needsSignIn: boolean;
  tools: number;
}

/** Something that a message can name. */
export interface Offer {
  /** `@server:URI` or `/server:prompt`. */
  text: string;
  title: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
}

export class SignInError extends SetupError {}

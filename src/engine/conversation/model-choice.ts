// Which model answers, and how hard it thinks.

/** `on` leaves the effort to the service. */
export const REASONING = ['off', 'on', 'low', 'medium', 'high'] as const;
export type Reasoning = (typeof REASONING)[number];

/** What the user has picked for one conversation. Where it is silent, the config decides. */
export interface ModelChoice {
  /** A name from `models`, or a model of the configured service. */
  model?: string;
  /** Where `model` was when it was picked: an origin, or `vscode`. */
  service?: string;
  /** `model` is one of the editor's own, whatever service is configured. */
  editor?: true;
  reasoning?: Reasoning;
  /** The name of an outside agent, which then takes the place of Belay's loop and its model. */
  agent?: string;
}

/** Where an outside agent keeps its side of a conversation. */
export interface AgentSession {
  name: string;
  id: string;
  /** A copy, such as a fork, has another id, and so gets a session of its own. */
  conversation: string;
}

export function isSameChoice(one: ModelChoice, other: ModelChoice): boolean {
  const keys = Object.keys({ ...one, ...other }) as (keyof ModelChoice)[];
  return keys.every((key) => one[key] === other[key]);
}

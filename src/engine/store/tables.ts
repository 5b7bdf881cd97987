export interface Tables {
  format: { version: number };
  /** One row. `salt` keeps the masks of secrets from being guessed at. */
  installation: { salt: string };
  conversations: {
    id: string;
    owner: string;
    workspace: string;
    title: string;
    updated_at: number;
    lease_holder: string | null;
    lease_until: number;
  };
  /** `body` is the event as JSON. */
  events: { conversation: string; seq: number; type: string; body: string };
  /** What the user chose to always allow: in one conversation or, without one, in a workspace. */
  standing_rules: {
    id: string;
    owner: string;
    workspace: string;
    conversation: string | null;
    tool: string;
    pattern: string;
  };
  /** Input for a turn that another process runs. */
  inbox: { id: string; conversation: string; at: number; body: string };
}

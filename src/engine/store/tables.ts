export interface Tables {
  format: { version: number };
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
  /** Input for a turn that another process runs. */
  inbox: { id: string; conversation: string; at: number; body: string };
}

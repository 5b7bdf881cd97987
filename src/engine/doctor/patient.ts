import type { Agent } from '../agent/agent.ts';
import type { Inventory } from '../agent/inventory.ts';

/** What the doctor needs of a Belay. */
export interface Patient extends Pick<Agent, 'home' | 'config' | 'hosts' | 'models' | 'secrets'> {
  inventory: Inventory;
  close(): Promise<void>;
}

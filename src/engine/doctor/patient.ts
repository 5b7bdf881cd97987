import type { Agent } from '../agent/agent.ts';
import type { Inventory } from '../agent/inventory.ts';

/** The parts of the engine that the doctor examines. */
export interface Patient extends Pick<Agent, 'home' | 'config' | 'hosts' | 'models' | 'secrets'> {
  inventory: Inventory;
  close(): Promise<void>;
}

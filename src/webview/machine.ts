import { createContext } from 'preact';
import type { Machine } from './protocol.ts';

export const MachineContext = createContext<Machine | undefined>(undefined);

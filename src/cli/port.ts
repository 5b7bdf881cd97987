import { UsageError } from './exit.ts';

export function portIn(option: string): number {
  if (!/^\d+$/.test(option) || Number(option) > 65_535) {
    throw new UsageError(`--port takes a number from 0 to 65535, not "${option}".`);
  }
  return Number(option);
}

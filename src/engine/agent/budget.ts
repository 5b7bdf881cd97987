import type { Config } from '../config/schema.ts';
import type { Journal } from '../store/journal.ts';

export function isOverBudget(_journal: Journal, _config: Config): boolean {
  return false;
}

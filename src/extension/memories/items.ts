import { Item } from '../catalog/items.ts';
import type { MemoryRow } from './rows.ts';

export class MemoryItem extends Item {
  declare readonly row: MemoryRow;

  constructor(row: MemoryRow, parent?: MemoryItem) {
    super(row, parent);
    this.contextValue = row.role;
    if (!row.onClick) return;
    const [command, argument] = row.onClick;
    this.command = { command, title: '', arguments: [argument] };
  }

  children(): MemoryItem[] {
    return this.row.children?.().map((row) => new MemoryItem(row, this)) ?? [];
  }
}

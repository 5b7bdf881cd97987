// The example project with a failing test, and the edit that mends it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/programs.mjs';

const folder = join(root, 'examples', 'first-task');

export const FIRST_TASK = Object.fromEntries(
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
);
export const FIX = { old: 'sum += item.price;', new: 'sum += item.price * item.quantity;' };
export const FIXING_CALL = ['edit_file', { path: 'cart.js', edits: [FIX] }];
export const FIXED_CART = FIRST_TASK['cart.js'].replace(FIX.old, FIX.new);

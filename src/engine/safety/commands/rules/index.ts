import type { Rules } from '../rule.ts';
import { BUILTINS } from './builtins.ts';
import { DISKS } from './disks.ts';
import { FILES } from './files.ts';
import { GIT } from './git.ts';
import { TEXT } from './text.ts';
import { WRAPPERS } from './wrappers.ts';

export const FAMILIES: Rules[] = [BUILTINS, WRAPPERS, FILES, TEXT, GIT, DISKS];

export const PROGRAMS: Rules = Object.assign({ 'whoami uname': 'only-reads' }, ...FAMILIES);

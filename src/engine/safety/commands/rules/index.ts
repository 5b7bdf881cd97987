import type { Rules } from '../rule.ts';
import { ARCHIVES } from './archives.ts';
import { BUILTINS } from './builtins.ts';
import { CLOUDS } from './clouds.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { DISKS } from './disks.ts';
import { FILES } from './files.ts';
import { GIT } from './git.ts';
import { KUBERNETES } from './kubernetes.ts';
import { LANGUAGES } from './languages.ts';
import { NETWORK } from './network.ts';
import { PACKAGES } from './packages.ts';
import { PROCESSES } from './processes.ts';
import { SERVICES } from './services.ts';
import { SYSTEM } from './system.ts';
import { TEXT } from './text.ts';
import { WRAPPERS } from './wrappers.ts';

export const FAMILIES: Rules[] = [
  ARCHIVES,
  BUILTINS,
  CLOUDS,
  CONTAINERS,
  DATABASES,
  DISKS,
  FILES,
  GIT,
  KUBERNETES,
  LANGUAGES,
  NETWORK,
  PACKAGES,
  PROCESSES,
  SERVICES,
  SYSTEM,
  TEXT,
  WRAPPERS,
];

export const PROGRAMS: Rules = Object.assign({}, ...FAMILIES);

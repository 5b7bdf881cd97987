import type { Source } from '../file/schema.ts';
import { http } from './http/api.ts';
import { plane } from './http/plane.ts';
import type { Kind } from './kind.ts';
import { mongodb } from './mongodb/kind.ts';
import { sql } from './sql/kind.ts';

export const KINDS: Record<Source['type'], Kind> = {
  sqlite: sql,
  postgres: sql,
  mysql: sql,
  mongodb,
  http,
  plane,
};

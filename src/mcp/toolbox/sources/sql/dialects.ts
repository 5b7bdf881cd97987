import type { Parameter } from '../../file/schema.ts';
import type { Scalar } from '../../parameters.ts';

export interface Dialect {
  /** Strings and quoted names, in which a colon is text. */
  quoted: RegExp[];
  comments: RegExp[];
  /** What opens one of those, and could send a search to the end of the text again and again. */
  opening: RegExp;
  /** Markers that nothing would fill, or the wrong value. */
  ownMarkers: RegExp;
  /** How the `number`th bound value is written. */
  marker(type: Parameter['type'], value: Scalar | null, number: number): string;
  /** The same, for a value that is only tested with IS NULL. */
  testedMarker(number: number): string;
  /** What ends a time in UTC. */
  utc: string;
}

const STRING = /'[^']*'/;
const NAME = /"[^"]*"/;
const BACKTICKS = /`[^`]*`/;
const LINE_COMMENT = /--.*/;
const BLOCK_COMMENT = /\/\*[^]*?\*\//;

/** Each value gets the type that it would have as a literal, so text fits a UUID or an enum. */
function postgresCast(type: Parameter['type'], value: Scalar | null): string {
  if (type === 'integer') return Math.abs(Number(value)) < 2 ** 31 ? '::integer' : '::bigint';
  const casts = { number: '::numeric', boolean: '::boolean', datetime: '::timestamptz' };
  return type === 'string' || type === 'date' ? '' : casts[type];
}

export const DIALECTS: Record<'sqlite' | 'postgres' | 'mysql', Dialect> = {
  sqlite: {
    quoted: [STRING, NAME, BACKTICKS, /\[[^\]]*\]/],
    comments: [LINE_COMMENT, BLOCK_COMMENT],
    opening: /\[|\/\*/,
    ownMarkers: /\?|(?<!\w)[$@]\w+/,
    marker: (type) => (type === 'datetime' ? 'datetime(?)' : '?'),
    testedMarker: () => '?',
    utc: 'Z',
  },
  postgres: {
    quoted: [
      /\b[eE]'(?:[^'\\]|\\[^]|'')*'/,
      STRING,
      NAME,
      /(?<!\w)\$(?<tag>\w*)\$[^]*?\$\k<tag>\$/,
    ],
    // Its comments nest.
    comments: [LINE_COMMENT, /\/\*(?:\/\*(?:(?!\*\/)[^])*\*\/|(?!\/\*|\*\/)[^])*\*\//],
    opening: /\/\*|(?<!\w)\$\w*\$|\b[eE]'/,
    ownMarkers: /(?<!\w)\$\d+/,
    marker: (type, value, number) => `$${number}${postgresCast(type, value)}`,
    testedMarker: (number) => `$${number}::text`,
    utc: 'Z',
  },
  mysql: {
    quoted: [/'(?:[^'\\]|\\[^])*'/, /"(?:[^"\\]|\\[^])*"/, BACKTICKS],
    // What stands in /*! */ is run.
    comments: [/(?:--(?=\s|$)|#).*/, /\/\*(?!M?!)[^]*?\*\//],
    opening: /['"]|\/\*(?!M?!)/,
    ownMarkers: /\?/,
    marker: (type) =>
      type === 'datetime'
        ? "CONVERT_TZ(CAST(? AS DATETIME(3)), '+00:00', @@session.time_zone)"
        : '?',
    testedMarker: () => '?',
    utc: '',
  },
};

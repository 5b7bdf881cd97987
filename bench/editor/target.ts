import { report } from '../measure.ts';

/** Prints a figure beside the most that it may be. */
export function reportAgainst(label, value, most, unit = 'ms') {
  report(label, value, `${unit.padEnd(6)}target ${most}: ${value <= most ? 'met' : 'MISSED'}`);
}

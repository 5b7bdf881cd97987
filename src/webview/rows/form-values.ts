import type { Field, FormValue } from '../../engine/conversation/forms.ts';

/** What a field's control holds. A number is still text there. */
export type Entry = Exclude<FormValue, number>;

export function initialEntry({ type, initial }: Field): Entry {
  if (type === 'boolean') return initial === true;
  if (type === 'array') return Array.isArray(initial) ? initial : [];
  return String(initial ?? '');
}

/** Undefined for a field that is left empty. */
export function valueOf({ type, required, initial }: Field, entry: Entry): FormValue | undefined {
  if (typeof entry === 'boolean') return entry;
  // Leaving out a list that the user has emptied would bring its default back.
  if (Array.isArray(entry)) return entry.length > 0 || required || initial ? entry : undefined;
  if (!entry.trim()) return undefined;
  // An input method may have typed full-width digits.
  return type === 'string' ? entry : Number(entry.normalize('NFKC'));
}

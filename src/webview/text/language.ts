// The panel's `vscode.l10n`, with the same keys and bundle. The extension sets it up too, for the
// wording that the two share. It is set at start-up, so call `t` inside functions only.
import {
  describe,
  errorText,
  type Message,
  type Problem,
  type ProblemError,
} from '../../engine/conversation/messages.ts';
import { type Translate, untranslated } from '../../engine/conversation/translate.ts';

export interface Language {
  /** Such as `en` or `zh-cn`. */
  tag: string;
  /** Translations by their English. */
  bundle: Record<string, string>;
}

let tag = 'en';
let translations = new Map<string, string>();

export function setLanguage(language: Language): void {
  tag = language.tag;
  translations = new Map(Object.entries(language.bundle));
}

/** For `Intl`. */
export function languageTag(): string {
  return tag;
}

/** For English that the engine hands over. `scripts/strings.ts` lists where that comes from. */
export function translate(english: string): string {
  return translations.get(english) ?? english;
}

export const t: Translate = (english, ...args) => untranslated(translate(english), ...args);

/** A problem or a reason of the engine's. */
export function say(message: Message | Problem): string {
  return describe(message, translate);
}

/** Not by `instanceof`, since the extension's two bundles each have their own `ProblemError`. */
export function problemIn(error: unknown): Problem | undefined {
  return error instanceof Error ? (error as Partial<ProblemError>).problem : undefined;
}

/** Any other error than a problem comes in the words of whoever threw it. */
export function sayError(error: unknown): string {
  const problem = problemIn(error);
  return problem ? sentences(say(problem), problem.detail) : errorText(error);
}

/** Joins whole sentences. Chinese has no space after its full stop. */
export function sentences(...all: (string | false | undefined)[]): string {
  const given = all.filter((sentence) => typeof sentence === 'string').filter(Boolean);
  return given
    .map((sentence) => (/[。？！：]$/.test(sentence) ? sentence : `${sentence} `))
    .join('')
    .trimEnd();
}

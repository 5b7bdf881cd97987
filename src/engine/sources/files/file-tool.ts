// A tool that works on one file, and does not mind which machine that is on.
import type { ZodObject, ZodType } from 'zod';
import type { Rating } from '../../conversation/events.ts';
import type { FileContent, WriteSeries } from '../../ports.ts';
import type { Action, Tool, ToolContext } from '../../tools/tool.ts';
import { follow, locate, missing, type Place } from './locate.ts';
import { missingFolders } from './places.ts';

/** What takes the user's word, such as `sudo`, must wait until the call is `allowed`. */
export type Stage = 'preparing' | 'allowed';

export interface Replacement {
  /** What the edit was computed from; absent for a new file. */
  before?: { text: string; bytes: Buffer };
  text: string;
  bytes: Buffer;
}

/** One file, which need not exist. */
export interface FileRef extends Place {
  /** Absent on this machine. */
  host?: string;
  /** What the model has seen of it is kept under this name. */
  id: string;
  /** All that a read does, if that is more than one thing. */
  readParts?: Rating[];
  /** Undefined when there is no such file. Throws if a link has taken its place. */
  load(stage: Stage): Promise<FileContent | undefined>;
  save(replacement: Replacement, series?: WriteSeries): Promise<void>;
  /** Those that a new file here would need, from the top down. */
  missingFolders(): Promise<string[]>;
  /** Says that it does not exist. */
  missing(purpose: Purpose): Error;
}

export type Purpose = 'read' | 'edit';

interface Definition<Args> extends Omit<Tool, 'parameters' | 'prepare'> {
  parameters: ZodObject & ZodType<Args>;
  purpose: Purpose;
  prepareFor(ref: FileRef, args: Args, context: ToolContext): Promise<Action>;
}

export type FileTool<Args = { path: string }> = Definition<Args> & Tool<Args>;

/** As it comes, the tool works on this machine. */
export function defineFileTool<Args extends { path: string }>(
  definition: Definition<Args>,
): FileTool<Args> {
  return {
    ...definition,
    prepare: async (args, context) =>
      definition.prepareFor(localFile(args.path, context), args, context),
  };
}

export function isFileTool(tool: Tool): tool is FileTool {
  return 'prepareFor' in tool;
}

export function becameLink(label: string): Error {
  return new Error(
    `${label} became a link while this call waited. Nothing was done. Read it again.`,
  );
}

const IF_MISSING = { read: 'Find it with list_files.', edit: 'To create it, use write_file.' };

export function localFile(given: string, context: ToolContext): FileRef {
  const place = locate(given, context);
  const { path, label } = place;
  return {
    ...place,
    id: path,
    async load(stage) {
      if (stage === 'allowed' && follow(path, context.folders).path !== path) {
        throw becameLink(label);
      }
      return context.files.read(path);
    },
    save: ({ before, text, bytes }, series) =>
      context.files.write({ path, before: before?.text, after: text, bytes, series }),
    missingFolders: async () => missingFolders(path),
    missing: (purpose) => missing(path, context.folders, IF_MISSING[purpose]),
  };
}

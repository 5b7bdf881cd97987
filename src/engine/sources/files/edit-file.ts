import * as z from 'zod';
import { MaskedText } from '../../safety/secrets/masked-text.ts';
import { defineTool } from '../../tools/tool.ts';
import { filePath, locate, missing } from './locate.ts';
import { openText } from './text-file.ts';

export const editFile = defineTool({
  name: 'edit_file',
  description: 'Replace text in a file. The edits apply in order; if one fails, none is written.',
  parameters: z.strictObject({
    path: filePath,
    edits: z
      .array(
        z.strictObject({
          old: z.string().describe('Exact text, enough to be unique in the file'),
          new: z.string(),
          all: z.boolean().optional().describe('Replace every occurrence'),
        }),
      )
      .min(1),
  }),
  async prepare({ path, edits }, context) {
    const place = locate(path, context);
    // A failed edit quotes the file, which must not be a way around the approval to read it.
    if (place.read.reason.code !== 'reads-workspace' && !context.lastSeen(place.path)) {
      throw new Error(`Read ${place.label} with read_file before you edit it.`);
    }
    const file = await openText(place, context);
    if (!file) throw missing(place.path, context.folders, 'To create it, use write_file.');
    const { applyEdits } = await import('../edits/replace.ts');
    const { proposeEdit } = await import('../edits/propose.ts');
    // Edits apply to the text that the model saw, so "old" can neither find nor quote a real value.
    const masked = new MaskedText(file.text, context.secrets);
    const edited = applyEdits(masked.text, edits, (text, at) => masked.splitsMask(text, at));
    return proposeEdit({ place, file, text: masked.restore(edited) }, masked, context);
  },
});

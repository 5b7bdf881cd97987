import * as z from 'zod';
import { MaskedText } from '../../safety/secrets/masked-text.ts';
import { defineTool } from '../../tools/tool.ts';
import { filePath, locate } from './locate.ts';
import { openText, sightingOf } from './text-file.ts';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file and its folders, or replace a file that you have read whole.',
  parameters: z.strictObject({ path: filePath, content: z.string() }),
  async prepare({ path, content }, context) {
    if (/[\\/]$/.test(path)) throw new Error(`${path} names a folder. Give a file's path.`);
    const place = locate(path, context);
    const file = await openText(place, context);
    const { proposeEdit } = await import('../edits/propose.ts');
    const masked = new MaskedText(file?.text ?? '', context.secrets);
    if (!file) return proposeEdit({ place, text: masked.restore(content) }, masked, context);

    const seen = sightingOf(place, file.text, context);
    if (!seen.whole) {
      const changed = (context.lastSeen(place.path) ?? seen).hash !== seen.hash;
      const trouble = changed ? 'has changed since you last saw it' : 'has text you have not read';
      throw new Error(`${place.label} ${trouble}. Read all of it first, or use edit_file.`);
    }
    const { withEndingsOf } = await import('../edits/endings.ts');
    const text = masked.restore(withEndingsOf(masked.text, content.replace(/^\uFEFF/, '')));
    return proposeEdit({ place, file, text }, masked, context);
  },
});

// Belay's targets in real VS Code, with the packaged VSIX. Only the model is scripted.
//   npm run bench editor [PART...]
import { memory } from './editor/memory.ts';
import { opening } from './editor/opening.ts';
import { start } from './editor/start.ts';
import { longTasks, painting } from './editor/streaming.ts';
import { runParts } from './editor/window.ts';

const PARTS = { start, painting, opening, 'long-tasks': longTasks, memory };

await runParts(PARTS, (part, window) => part(window));

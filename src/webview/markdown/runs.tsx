// A long answer has thousands of blocks, items or rows. In runs, a frame costs only the last run:
// Preact passes over the others, and the browser keeps their layout and what it has painted.
import type { ComponentChildren, VNode } from 'preact';
import { memo } from 'preact/compat';

const RUN_LENGTH = 50;

interface RunProps<Part> {
  parts: Part[];
  /** The place of the first among all. */
  offset: number;
  draw: (parts: Part[], offset: number) => ComponentChildren;
}

/** The parser keeps a settled part as the same object, so a run of those is drawn once. */
const Run = memo(
  <Part,>({ parts, offset, draw }: RunProps<Part>) => <>{draw(parts, offset)}</>,
  (a, b) => a.parts.length === b.parts.length && a.parts.every((part, at) => part === b.parts[at]),
) as <Part>(props: RunProps<Part>) => VNode;

export function inRuns<Part>(all: Part[], draw: RunProps<Part>['draw']): VNode[] {
  const runs: VNode[] = [];
  for (let offset = 0; offset < all.length; offset += RUN_LENGTH) {
    const parts = all.slice(offset, offset + RUN_LENGTH);
    runs.push(<Run key={offset} parts={parts} offset={offset} draw={draw} />);
  }
  return runs;
}

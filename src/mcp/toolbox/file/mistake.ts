export type Path = PropertyKey[];

/** Something wrong at `path` in the file. `near` is text there, which finds the line in a block. */
export class Mistake extends Error {
  readonly path: Path;
  readonly near: string | undefined;

  constructor(path: Path, message: string, near?: string) {
    super(message);
    this.path = path;
    this.near = near;
  }
}

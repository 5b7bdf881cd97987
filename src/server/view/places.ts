/** Takes the server's own folders out of a text. */
export type HidePlaces = (text: string) => string;

export function placeHider(home: string, workspace = ''): HidePlaces {
  const names = new Map([
    [home, '$BELAY_HOME'],
    [workspace, '$WORKSPACE'],
  ]);
  // One may lie within the other, and `/` is no secret.
  const paths = [...names.keys()]
    .filter((path) => path.length > 1)
    .sort((one, other) => other.length - one.length)
    .map((path) => path.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const pattern = new RegExp(`(?<![\\w.-])(?:${paths.join('|')})(?![\\w-]|\\.\\w)`, 'g');
  return (text) => text.replace(pattern, (path) => names.get(path) ?? path);
}

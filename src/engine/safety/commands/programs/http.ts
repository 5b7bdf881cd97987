// Clients that send requests.
import type { Call } from '../call.ts';

/** As in `-d @file`, `-d@file` and `-F name=<file;type=…`. */
const SENT_FILE = /(?:^(?:-\w)?|=)[@<]([^;]+)/;
const FILE_ADDRESS = /^file:\/*(\/.*)/i;

export function sendsDelete(call: Call): void {
  const methods = call.values('-X --request --method');
  if (methods.some(({ text }) => /^delete$/i.test(text))) call.does('deletes');
}

export function curl(call: Call): void {
  sendsDelete(call);
  for (const { text } of call.args) {
    const path = (FILE_ADDRESS.exec(text) ?? SENT_FILE.exec(text))?.[1];
    if (path) call.use('read', { text: path });
  }
}

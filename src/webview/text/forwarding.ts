import type { Problem } from '../../engine/conversation/messages.ts';
import type { Machine } from '../protocol.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** How a remote window gets to a model that runs on the user's own computer. */
export function forwardingAdvice({ code, args }: Problem, machine?: Machine): string | undefined {
  const url = code === 'unreachable' && machine?.remote && URL.parse(String(args?.url));
  if (!url || !LOOPBACK.test(url.hostname)) return undefined;
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  return `In this window, ${url.hostname} is the remote machine ${machine.name}. If the model runs on your own computer, add "RemoteForward ${port} localhost:${port}" for that machine to the SSH config on your computer, and connect again.`;
}

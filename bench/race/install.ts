// The peers and the tokenizer, each pinned and in a folder of its own under .tools/peers.
import { createRequire } from 'node:module';
import { npmTool } from '../../scripts/programs.mjs';

/** The peer's node_modules, installed on first use. */
export function modulesOf(peer) {
  return npmTool(`peers/${peer.name}`, peer.package, peer.version);
}

const tokenizerModules = () => npmTool('peers/tokenizer', 'gpt-tokenizer', '4.1.2');

/** Ahead of the race, which has no network. */
export function installPeers(agents) {
  tokenizerModules();
  for (const agent of agents) if (agent.package) modulesOf(agent);
}

/** Returns the function that counts a text's tokens. */
export function loadTokenizer() {
  return createRequire(tokenizerModules())('gpt-tokenizer/encoding/o200k_base').countTokens;
}

// Files that make a program run without anyone asking for it, or that decide what Belay may do.
import { fold, pathsLike } from './path-patterns.ts';

const GUARDED = {
  belay: `.belay/ .belayignore`,
  // Git takes any folder with a HEAD for a repository, and obeys the config beside it.
  git: `.git/ HEAD .gitconfig .husky/ .githooks/ .git-hooks/ .lefthook/ lefthook*.y*ml
    .lefthook*.y*ml .pre-commit-config.y*ml`,
  editors: `.vscode/ *.code-workspace .devcontainer/ .devcontainer.json .zed/`,
  mcpAndAgents: `.mcp.json mcp.json mcp_config.json *mcp_settings.json claude_desktop_config.json
    .kiro/settings/ .kiro/hooks/ .claude.json .claude/settings*.json .claude/hooks/
    .cursor/hooks.json .gemini/settings.json .codex/config.toml .continue/mcpServers/ opencode.json
    opencode.jsonc`,
  shells: `.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv
    .zprofile .zlogin .zlogout .kshrc .cshrc .tcshrc config.fish fish/conf.d/ profile.ps1
    *_profile.ps1 .envrc`,
  packageManagers: `.npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs`,
};

const guarded = pathsLike(...Object.values(GUARDED));

/** The part of the path that is guarded, if any. */
export function guardedPart(path: string): string | undefined {
  return guarded.exec(fold(path))?.[1];
}

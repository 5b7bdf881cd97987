import { AGENT_REASONS } from './reasons/agents.ts';
import { API_REASONS } from './reasons/apis.ts';
import { BACKGROUND_REASONS } from './reasons/background.ts';
import { COMMAND_REASONS } from './reasons/commands.ts';
import { FILE_REASONS } from './reasons/files.ts';
import { FORM_REASONS } from './reasons/forms.ts';
import { GUIDANCE_REASONS } from './reasons/guidance.ts';
import { POLICY_REASONS } from './reasons/policy.ts';
import { PROGRAM_REASONS } from './reasons/programs.ts';
import { ROLE_REASONS } from './reasons/roles.ts';
import { SCRIPT_REASONS } from './reasons/scripts.ts';

/** Why a call has its level, a skill is active or a field is wrong. The keys are stored. */
export const REASONS = {
  ...AGENT_REASONS,
  ...API_REASONS,
  ...BACKGROUND_REASONS,
  ...COMMAND_REASONS,
  ...FILE_REASONS,
  ...FORM_REASONS,
  ...GUIDANCE_REASONS,
  ...POLICY_REASONS,
  ...PROGRAM_REASONS,
  ...ROLE_REASONS,
  ...SCRIPT_REASONS,
};

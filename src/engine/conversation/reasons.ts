import { COMMAND_REASONS } from './reasons/commands.ts';
import { FILE_REASONS } from './reasons/files.ts';
import { POLICY_REASONS } from './reasons/policy.ts';

/** Why a call has its risk level. The keys are stored in events, so they must stay. */
export const REASONS = { ...COMMAND_REASONS, ...FILE_REASONS, ...POLICY_REASONS };

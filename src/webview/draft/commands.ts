// What `/` offers besides skills and prompts. None of it goes to the model.
import type { MessageOf, ToHost } from '../protocol.ts';
import { t } from '../text/language.ts';

export interface Command {
  text: string;
  icon: string;
  description: string;
  /** Without it, the engine knows the command, so it is sent as it is typed. */
  message?: MessageOf<ToHost>;
}

export function commands(): Command[] {
  return [
    {
      text: '/new',
      icon: 'add',
      description: t('Start a new conversation'),
      message: { type: 'newConversation' },
    },
    {
      text: '/history',
      icon: 'history',
      description: t('List earlier conversations'),
      message: { type: 'openHistory' },
    },
    {
      text: '/memory',
      icon: 'bookmark',
      description: t('Show what Belay has learned'),
      message: { type: 'showMemory' },
    },
    {
      text: '/plan',
      icon: 'checklist',
      description: t('Only read, and propose a plan'),
      message: { type: 'switchMode', mode: 'plan' },
    },
    {
      text: '/agent',
      icon: 'hubot',
      description: t('Edit files and run commands'),
      message: { type: 'switchMode', mode: 'agent' },
    },
    {
      text: '/model',
      icon: 'chip',
      description: t('Pick a model'),
      message: { type: 'remedy', remedy: 'model' },
    },
    {
      text: '/safety',
      icon: 'shield',
      description: t('Choose what runs unasked'),
      message: { type: 'switchSafety' },
    },
    {
      text: '/hosts',
      icon: 'server',
      description: t('Pick hosts'),
      message: { type: 'pickHosts' },
    },
    {
      text: '/attach',
      icon: 'attach',
      description: t('Attach files'),
      message: { type: 'pickFiles' },
    },
    {
      text: '/compact',
      icon: 'fold',
      description: t('Sum up the conversation to make room. You can add what to keep'),
    },
    {
      text: '/stop',
      icon: 'stop-circle',
      description: t('Stop the turn'),
      message: { type: 'stop' },
    },
  ];
}

/** A mode may be followed by a message to send in it. Words after any other make it plain text. */
export function commandIn(draft: string): { command: Required<Command>; rest: string } | undefined {
  const [start = '', name = ''] = /^\s*[/／](\w+)(?:\s+|$)/.exec(draft) ?? [];
  const command = commands().find(({ text }) => text === `/${name.toLowerCase()}`);
  const rest = draft.slice(start.length);
  const message = command?.message;
  if (!message || (rest && message.type !== 'switchMode')) return undefined;
  return { command: { ...command, message }, rest };
}

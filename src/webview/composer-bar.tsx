// The row under the text: the mode, the model, safety, usage, and the buttons to stop and send.
import type { VNode } from 'preact';
import type { SafetyMode } from '../engine/conversation/events.ts';
import type { Reasoning } from '../engine/conversation/model-choice.ts';
import type { Mode } from '../engine/conversation/user-message.ts';
import { Icon, IconButton } from './controls.tsx';
import { postAndCompose } from './focus.ts';
import { post } from './host.ts';
import type { State } from './state.ts';
import { canSend, focusComposer, sendDraft } from './state/composer.ts';
import { t } from './text/language.ts';
import { reasoningName } from './text/reasoning.ts';
import { UsageSign } from './usage.tsx';

export function ComposerBar({ state }: { state: State }): VNode {
  const { mode, model, reasoning, safety, transcript } = state;
  const running = transcript.activity !== 'idle';
  return (
    <div class="composer-bar">
      <ModePicker mode={mode} />
      <ModelPicker model={model} reasoning={reasoning} />
      {safety && safety !== 'balanced' && <SafetySign safety={safety} />}
      <span class="composer-gap" />
      {transcript.usage && <UsageSign usage={transcript.usage} fill={transcript.fill} />}
      {running && <IconButton icon="stop-circle" label={t('Stop (Escape)')} onClick={stop} />}
      <IconButton icon="send" label={t('Send (Enter)')} disabled={!canSend(state)} onClick={send} />
    </div>
  );
}

function send(): void {
  sendDraft();
  focusComposer();
}

export function stop(): void {
  postAndCompose({ type: 'stop' });
}

function ModePicker({ mode }: { mode: Mode }): VNode {
  const name = mode === 'plan' ? t('Plan') : t('Agent');
  const label = t('{0}: switch mode', name);
  return (
    <button
      class={`picker mode ${mode}`}
      aria-label={label}
      title={label}
      onClick={() => post({ type: 'switchMode' })}
    >
      {name}
      <Icon name="chevron-down" />
    </button>
  );
}

function ModelPicker({ model, reasoning }: { model?: string; reasoning?: Reasoning }): VNode {
  const name = model && reasoning ? `${model} · ${reasoningName(reasoning)}` : model;
  return (
    <button
      class="picker model"
      title={name && t('{0}: pick another model', name)}
      onClick={() => post({ type: 'remedy', remedy: 'model' })}
    >
      <span class="ellipsis">{name ?? t('No model')}</span>
      <Icon name="chevron-down" />
    </button>
  );
}

function SafetySign({ safety }: { safety: SafetyMode }): VNode {
  const isStrict = safety === 'strict';
  const label = isStrict
    ? t('Safety is strict: only reading workspace files runs unasked.')
    : t('Safety is permissive: all below high risk runs unasked.');
  return (
    <button
      class={`picker safety ${safety}`}
      aria-label={label}
      title={label}
      onClick={() => post({ type: 'switchSafety' })}
    >
      <Icon name={isStrict ? 'lock' : 'unlock'} />
      <span class="safety-name">{safety}</span>
    </button>
  );
}

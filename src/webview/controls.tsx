// The only module that knows the webview toolkit, which is no longer maintained.
import './controls.css';
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import type { ButtonHTMLAttributes, ComponentChildren, Ref, VNode } from 'preact';
import { pressed } from './keys.ts';

provideVSCodeDesignSystem().register(vsCodeButton());

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': ButtonHTMLAttributes<HTMLElement> & { appearance: string };
    }
  }
}

export function Icon({ name, label }: { name: string; label?: string }): VNode {
  const classes = `codicon codicon-${name}`;
  if (!label) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={label} title={label} />;
}

interface ButtonProps {
  secondary?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ secondary, disabled, onClick, children }: ButtonProps): VNode {
  return (
    <vscode-button
      appearance={secondary ? 'secondary' : 'primary'}
      disabled={disabled}
      onClick={once(onClick)}
    >
      {children}
    </vscode-button>
  );
}

/** The second half of a double click could land on the next approval, in the same place. */
function once(onClick: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) onClick();
  };
}

interface IconButtonProps {
  icon: string;
  label: string;
  disabled?: boolean;
  /** Makes it a switch. */
  pressed?: boolean;
  onClick: () => void;
}

/** A plain button, since a long answer has hundreds and the toolkit's are slow to make. */
export function IconButton(props: IconButtonProps): VNode {
  const { icon, label, disabled, onClick } = props;
  return (
    <button
      class="icon-button"
      aria-label={label}
      aria-pressed={props.pressed}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface LinkProps {
  title?: string;
  role?: 'link' | 'button';
  /** The id of the sentence that gives it its meaning. */
  within?: string;
  onClick: () => void;
  children: ComponentChildren;
}

/** Never an anchor: VS Code's frame follows those by itself, whatever the click handler does. */
export function Link({ title, role = 'link', within, onClick, children }: LinkProps): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (!pressed(event, 'Enter') && !(role === 'button' && event.key === ' ')) return;
    event.preventDefault();
    onClick();
  }
  return (
    <span
      class="link"
      role={role}
      tabIndex={0}
      title={title}
      aria-describedby={within}
      onClick={once(onClick)}
      onKeyDown={onKeyDown}
    >
      {children}
    </span>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  inputRef?: Ref<HTMLInputElement>;
  onInput: (value: string) => void;
  onEnter: () => void;
  onEscape?: () => void;
}

export function TextField(props: TextFieldProps): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (pressed(event, 'Enter')) {
      // Or the keystroke goes on to whatever takes the focus next.
      event.preventDefault();
      props.onEnter();
    } else if (pressed(event, 'Escape')) {
      event.stopPropagation();
      props.onEscape?.();
    }
  }
  return (
    <input
      ref={props.inputRef}
      class="text-field"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

interface DisclosureProps {
  open: boolean;
  onToggle: (open: boolean) => void;
  children: ComponentChildren;
}

export function Disclosure({ open, onToggle, children }: DisclosureProps): VNode {
  return (
    <button class="disclosure" aria-expanded={open} onClick={() => onToggle(!open)}>
      {children}
      <Icon name={open ? 'chevron-down' : 'chevron-right'} />
    </button>
  );
}

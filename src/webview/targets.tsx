import './targets.css';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Target } from '../engine/conversation/hosts.ts';
import { visible } from '../engine/conversation/visible.ts';
import { Icon, IconButton } from './controls.tsx';
import { post } from './host.ts';
import { MachineContext } from './machine.ts';
import { focusComposer } from './state.ts';

/** Where the next message can act: always on this machine, and on the hosts that are picked. */
export function TargetPicker({ targets }: { targets: Target[] }): VNode {
  const machine = useContext(MachineContext);
  const where = machine?.remote ? 'the remote machine of this window' : 'this computer';
  function remove(name: string): void {
    post({ type: 'dropTarget', name });
    focusComposer();
  }
  return (
    <div class="targets" role="group" aria-label="Targets">
      {machine && (
        <span
          class="chip local"
          title={`"Local" is ${machine.name}, ${where}. Hosts come from its ${machine.sshConfig}.`}
        >
          <Icon name={machine.remote ? 'remote' : 'device-desktop'} />
          <span class="ellipsis">Local: {machine.name}</span>
        </span>
      )}
      <button class="chip pick" aria-label="Pick hosts" onClick={() => post({ type: 'pickHosts' })}>
        <Icon name="add" />
        Hosts
      </button>
      {targets.map((target) => (
        <Chip key={target.name} target={target} onRemove={() => remove(target.name)} />
      ))}
    </div>
  );
}

/** Where a message was aimed. */
export function Aim({ targets }: { targets: Target[] }): VNode {
  return (
    <div class="targets aim">
      <span class="spoken">On: </span>
      {targets.map((target) => (
        <Chip key={target.name} target={target} />
      ))}
    </div>
  );
}

function Chip({ target, onRemove }: { target: Target; onRemove?: () => void }): VNode {
  const name = visible(target.name);
  const isGroup = target.hosts.join() !== target.name;
  return (
    <span class="chip" title={visible(target.hosts.join(', '))}>
      <Icon name="server" />
      <span class="ellipsis">{name}</span>
      {isGroup && <span class="chip-count">({target.hosts.length})</span>}
      {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
    </span>
  );
}

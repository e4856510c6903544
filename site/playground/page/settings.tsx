import type { JSX } from 'preact';
import { MAX_SEED, SCHEDULERS, type Scenario } from '../scenario.js';
import { TextField } from './text-field.js';

const ABOUT: Record<Scenario['scheduler'], readonly [name: string, summary: string]> = {
  fifo: ['FIFO', 'The first job takes every slot it can use.'],
  fair: ['Fair', 'Each user gets an equal share of the slots.'],
  capacity: ['Capacity', 'Your queue is promised 70%, the guest’s 30%.'],
};

/** All of a scenario but its job and its faults. */
export function Settings(props: {
  readonly scenario: Scenario;
  readonly onChange: (change: Partial<Scenario>) => void;
  readonly onRun: () => void;
}): JSX.Element {
  const { scenario, onChange, onRun } = props;
  return (
    <div>
      <TextField text={scenario.text} onChange={(text) => onChange({ text })} />
      <section aria-labelledby="scheduler">
        <div class="toolbar heading">
          <h2 id="scheduler">The scheduler</h2>
        </div>
        <div class="schedulers" role="radiogroup" aria-labelledby="scheduler">
          {SCHEDULERS.map((scheduler) => (
            <label key={scheduler}>
              <input
                type="radio"
                name="scheduler"
                checked={scheduler === scenario.scheduler}
                // With one job, all three behave alike.
                onChange={() => onChange({ scheduler, hasGuest: true })}
              />
              <b>{ABOUT[scheduler][0]}</b>
              <span>{ABOUT[scheduler][1]}</span>
            </label>
          ))}
        </div>
        <div class="toolbar heading">
          <label class="guest">
            <input
              type="checkbox"
              checked={scenario.hasGuest}
              onChange={({ currentTarget }) => onChange({ hasGuest: currentTarget.checked })}
            />{' '}
            A guest’s long job is submitted first
          </label>
          <label>
            Seed{' '}
            <input
              type="number"
              min={0}
              max={MAX_SEED}
              required
              defaultValue={scenario.seed}
              onChange={({ currentTarget }) => {
                if (currentTarget.reportValidity()) onChange({ seed: currentTarget.valueAsNumber });
              }}
            />
          </label>
          <button onClick={onRun}>Run</button>
        </div>
      </section>
    </div>
  );
}

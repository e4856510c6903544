import type { JSX } from 'preact';
import { MAX_SEED, SCHEDULERS, schedulesItself, type Scenario } from '../scenario.js';

/** What each scheduler is called on the page. */
export const SCHEDULER_NAMES: Record<Scenario['scheduler'], string> = {
  fifo: 'FIFO',
  fair: 'Fair',
  capacity: 'Capacity',
};

const SUMMARIES: Record<Scenario['scheduler'], string> = {
  fifo: 'The first job takes every slot it can use.',
  fair: 'Each user gets an equal share of the slots.',
  capacity: 'Your queue is promised 70%, the guest’s 30%.',
};

/** The scheduler, the guest and the seed. */
export function Settings(props: {
  readonly scenario: Scenario;
  readonly onChange: (change: Partial<Scenario>) => void;
  readonly onRun: () => void;
}): JSX.Element {
  const { scenario, onChange, onRun } = props;
  const hasOwnScheduler = schedulesItself(scenario);
  return (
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
              checked={!hasOwnScheduler && scheduler === scenario.scheduler}
              onChange={() => onChange({ scheduler, ...(hasOwnScheduler && { part: undefined }) })}
            />
            <b>{SCHEDULER_NAMES[scheduler]}</b>
            <span>{SUMMARIES[scheduler]}</span>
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
            value={scenario.seed}
            onChange={({ currentTarget }) => {
              if (currentTarget.reportValidity()) onChange({ seed: currentTarget.valueAsNumber });
            }}
          />
        </label>
        <button onClick={onRun}>Run</button>
      </div>
      {!scenario.hasGuest && (
        <p class="hint">
          A scheduler chooses between jobs. To compare two, add the guest, and run each.
        </p>
      )}
    </section>
  );
}

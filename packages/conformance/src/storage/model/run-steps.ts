import type { Storage } from '@howdah/contracts';
import type { Trial } from '../../clause.js';
import { MIB } from '../../payloads.js';
import { checkedSpace } from '../files.js';
import { ExpectedFiles, type Restart } from './expected-files.js';
import { FileSteps } from './file-steps.js';
import { NAMES, type Step } from './steps.js';

/** Appends stop here, so that a small storage is never full. */
const MAX_USED_BYTES = 4 * MIB;
/** A storage may treat a large file in another way, such as in the background. */
const LARGE_BYTES = 17 * MIB;
const STEPS_PER_DEADLINE = 50;

/** The storage that a sequence runs on. */
export interface Restarts {
  /** The one that is open now. */
  readonly storage: Storage;
  /** Each resolves to whether the adapter can do that. */
  reopen(): Promise<boolean>;
  crash(): Promise<boolean>;
}

/** Takes steps on a storage, and holds it to a model. */
export class StepRunner {
  private readonly model = new ExpectedFiles();
  private current?: FileSteps;
  private appends = 0;
  private maxUsedBytes = MAX_USED_BYTES;

  /** @param onCheck - More to check at each `check`, given the bytes that all files should hold. */
  constructor(
    private readonly restarts: Restarts,
    private readonly onCheck?: (storage: Storage, usedBytes: number) => Promise<void>,
  ) {}

  /** Takes the steps, and then checks everything, also after reopening. */
  async run(trial: Trial, steps: readonly Step[]): Promise<void> {
    for (const [index, step] of [...steps, ...LAST_STEPS].entries()) {
      if (index % STEPS_PER_DEADLINE === 0) trial.beginStep(() => `the steps from ${index + 1}`);
      await this.take(step);
    }
  }

  /** Takes one step. Planning a kill is left to the caller. */
  async take(step: Step): Promise<void> {
    switch (step.do) {
      case 'check':
        return this.check();
      case 'reopen':
      case 'crash': {
        const description = step.do === 'reopen' ? 'closing and opening' : '`crash`';
        if (await this.restarts[step.do]()) await this.recover({ kind: step.do, description });
        return;
      }
      case 'rewrite':
        return this.rewrite(step);
      case 'enlarge':
        return this.enlarge(step.name);
      case 'together':
        return this.together(step);
      case 'overlap':
        return allOf(step.steps.map((one) => this.files.take(one)));
      case 'kill':
        return;
      default:
        if (step.do === 'append' && this.model.usedBytes + step.sizeBytes > this.maxUsedBytes)
          return;
        return this.files.take(step);
    }
  }

  /** Checks what a restart has left, and goes on from there. */
  async recover(restart: Restart): Promise<void> {
    this.current = undefined;
    await this.model.expectSurvivorsIn(this.restarts.storage, restart);
  }

  private get files(): FileSteps {
    return (this.current ??= new FileSteps(
      this.restarts.storage,
      this.model,
      () => ++this.appends,
    ));
  }

  private async check(): Promise<void> {
    const { storage } = this.restarts;
    await this.model.expectIn(storage);
    await checkedSpace(storage);
    await this.onCheck?.(storage, this.model.usedBytes);
  }

  private async enlarge(name: string): Promise<void> {
    const { capacityBytes, freeBytes } = await checkedSpace(this.restarts.storage);
    const wanted = Math.min(LARGE_BYTES, capacityBytes / 4);
    const missing = wanted - (this.model.files.get(name)?.bytes.length ?? 0);
    const sizeBytes = Math.floor(Math.min(missing, freeBytes / 2));
    if (sizeBytes > 0) await this.files.take({ do: 'append', name, sizeBytes });
    await this.files.take({ do: 'close', name });
    this.maxUsedBytes = Math.max(this.maxUsedBytes, this.model.usedBytes + MIB);
  }

  private async rewrite({ name, by }: Step & { do: 'rewrite' }): Promise<void> {
    const { files } = this;
    const sizeBytes = this.model.files.get(name)?.bytes.length;
    if (sizeBytes === undefined || this.model.usedBytes + sizeBytes > MAX_USED_BYTES) return;
    await files.check(name);
    const written = by === 'rename' ? `${name}.tmp` : name;
    if (by === 'truncate') await files.take({ do: 'truncate', name, toPercent: 0 });
    else await files.take({ do: 'delete', name: written });
    await files.take({ do: 'append', name: written, sizeBytes });
    if (by === 'rename') await files.take({ do: 'rename', name: written, to: name });
    await files.check(name);
  }

  private async together({ sizeBytes, andThen }: Step & { do: 'together' }): Promise<void> {
    const { files } = this;
    // Each file has one append more than the last, so that one's appends overlap another's sync.
    const work = NAMES.map(async (name, index) => {
      for (let count = 0; count <= index; count++)
        await files.take({ do: 'append', name, sizeBytes });
      await files.take({ do: andThen, name, to: `${name}.old` });
    });
    await allOf(work);
  }
}

/** As `Promise.all`, but it also waits after a failure, since the others still change the model. */
async function allOf(work: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

/** The steps that end every sequence. */
export const LAST_STEPS: readonly Step[] = [{ do: 'check' }, { do: 'reopen' }, { do: 'check' }];

/** A storage that stays open, so that `reopen` and `crash` do nothing. */
export function withoutRestarts(storage: Storage): Restarts {
  return { storage, reopen: async () => false, crash: async () => false };
}

import { HowdahError, type JobBundle } from '@howdah/contracts';
import * as api from '../api.js';
import type { AnyJob } from './definition.js';
import { resolveJob, type Job } from './job.js';
import { BUNDLE_NAME, explainThrown } from './stack-trace.js';

/** The names under which a job may import the job API. The loader provides it; no bundle does. */
export const API_MODULES: readonly string[] = ['howdah', '@howdah/mr-core/api'];

/** Gives a job's code a module that was left out of its bundle, such as `node:fs`. */
export type Require = (specifier: string) => unknown;

type Evaluate = (require: Require) => Promise<unknown>;

const AsyncFunction = (async () => undefined).constructor as new (...source: string[]) => Evaluate;

/** Turns bundles into jobs. */
export class JobLoader {
  private readonly compiled = new WeakMap<JobBundle, Evaluate>();
  private readonly held = new Map<string, AnyJob>();

  /** @param require - By default a job can import nothing but the job API. */
  constructor(private readonly require: Require = refuse) {}

  /** A bundle that stands for `job`. It means something to this loader only, so it cannot travel. */
  hold(job: AnyJob): JobBundle {
    const name = [...this.held].find(([, held]) => held === job)?.[0] ?? `held:${this.held.size}`;
    this.held.set(name, job);
    return { code: standIn(name) };
  }

  /** Whether `bundle` came from {@link hold}. */
  holds(bundle: JobBundle): boolean {
    return [...this.held.keys()].some((name) => bundle.code === standIn(name));
  }

  /**
   * Runs a bundle's top-level code afresh, so that no attempt sees what another left behind.
   * @throws `INVALID_JOB`
   */
  async load(bundle: JobBundle): Promise<Job> {
    let exported: unknown;
    try {
      exported = await this.compile(bundle)((specifier) =>
        API_MODULES.includes(specifier)
          ? api
          : (this.held.get(specifier) ?? this.require(specifier)),
      );
    } catch (error) {
      const explanation = explainThrown(error, bundle);
      throw new HowdahError('INVALID_JOB', `The job's file failed as it loaded.\n${explanation}`);
    }
    return resolveJob(exported);
  }

  private compile(bundle: JobBundle): Evaluate {
    const evaluate =
      this.compiled.get(bundle) ??
      new AsyncFunction('require', `'use strict';${bundle.code}\n//# sourceURL=${BUNDLE_NAME}`);
    this.compiled.set(bundle, evaluate);
    return evaluate;
  }
}

function standIn(name: string): string {
  return `return require('${name}');`;
}

function refuse(specifier: string): never {
  throw new Error(`Jobs cannot import "${specifier}" on this cluster.`);
}

import type { Clock } from '@howdah/contracts';
import type fc from 'fast-check';

/** One numbered promise, in words. */
export interface Requirement {
  /** Such as `NET-4`. */
  readonly id: string;
  /** An adapter that breaks a `SHOULD` still conforms. */
  readonly level: 'MUST' | 'SHOULD';
  /** The promise, in Markdown. */
  readonly text: string;
  /** What goes wrong without it. */
  readonly reason: string;
}

/** One promise of a port: its words, and the check that holds an adapter to them. */
export interface Clause<Subject, Input = unknown> extends Requirement {
  /** An adapter without this capability skips the clause. */
  readonly needs?: Capability<Subject>;
  /** Random inputs. They hold sizes rather than bytes, so that a counterexample can be read. */
  readonly given?: fc.Arbitrary<Input>;
  /** Inputs that are tried first, whatever the seed. */
  readonly examples?: readonly Input[];
  /** How many random inputs it gets by default, if its trials are too costly for the usual 10. */
  readonly runs?: number;
  /** Throws if a fresh subject breaks the promise for this input. */
  check(subject: Subject, input: Input): Promise<void>;
}

/** Something that an adapter may offer, and need not. */
export interface Capability<Subject> {
  /** Completes the sentence "It needs ...". */
  readonly description: string;
  /** Whether the adapter says that it has it. */
  isDeclaredBy(subject: Subject): boolean | Promise<boolean>;
}

/** All that a port promises. */
export interface Spec<Factory, Subject> {
  /** The port's name, such as `Transport`. */
  readonly port: string;
  /** Its clauses, in the order of their numbers. */
  readonly clauses: readonly Clause<Subject>[];
  /** Makes a fresh subject for one trial. */
  open(factory: Factory, trial: Trial): Promise<Subject>;
}

/** One check of one clause with one input. */
export interface Trial {
  /** The adapter's time, for a cluster to run on. */
  readonly clock: Clock;
  /** Has `cleanUp` called when the trial is over, however it went. The last given goes first. */
  defer(cleanUp: () => unknown): void;
  /** Gives the adapter's background work a turn, without waiting for any time to pass. */
  pause(): Promise<void>;
}

/** A function that declares clauses on `Subject`, and infers the input of each. */
export function clausesOn<Subject>(): <Input>(clause: Clause<Subject, Input>) => Clause<Subject> {
  return (clause) => clause as Clause<Subject>;
}

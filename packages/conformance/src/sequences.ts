import fc from 'fast-check';

/**
 * Sequences of exactly `length` steps. A clause puts one in its input as `steps`, and a failing one
 * is then saved. It shrinks by leaving out runs of steps from anywhere, and then each step by itself.
 * So a step must make sense, or do nothing, whatever came before it.
 */
export function sequencesOf<Step>(step: fc.Arbitrary<Step>, length: number): fc.Arbitrary<Step[]> {
  return new Sequences(step, length);
}

/** Where shrinking goes on after a success. Starting again would repeat what has already failed. */
interface Position {
  /** How many steps are left out at once. */
  readonly runLength: number;
  readonly start: number;
}

class Sequences<Step> extends fc.Arbitrary<Step[]> {
  constructor(
    private readonly step: fc.Arbitrary<Step>,
    private readonly length: number,
  ) {
    super();
  }

  generate(random: fc.Random): fc.Value<Step[]> {
    const step = (): Step => this.step.generate(random, undefined).value;
    return new fc.Value(Array.from({ length: this.length }, step), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Step[] {
    return Array.isArray(value);
  }

  shrink(steps: Step[], position: unknown): fc.Stream<fc.Value<Step[]>> {
    const first = { runLength: Math.ceil(steps.length / 2), start: 0 };
    const shorter = this.withoutRuns(steps, (position as Position | undefined) ?? first);
    return fc.stream(shorter).join(this.withSmallerSteps(steps));
  }

  private *withoutRuns(steps: Step[], from: Position): Generator<fc.Value<Step[]>> {
    for (let { runLength, start } = from; runLength > 0; runLength >>= 1, start = 0) {
      for (; start < steps.length; start += runLength)
        yield new fc.Value(steps.toSpliced(start, runLength), { runLength, start });
    }
    // Steps before the last removal may have been needed only by the ones that are gone.
    for (let at = 0; from.runLength === 1 && at < Math.min(from.start, steps.length); at++)
      yield new fc.Value(steps.toSpliced(at, 1), { runLength: 1, start: at });
  }

  private *withSmallerSteps(steps: Step[]): Generator<fc.Value<Step[]>> {
    for (const [at, step] of steps.entries()) {
      if (!this.step.canShrinkWithoutContext(step)) continue;
      for (const { value } of this.step.shrink(step, undefined))
        yield new fc.Value(steps.with(at, value), { runLength: 0, start: 0 });
    }
  }
}

/** An outcome as plain data, with the counterexample already in words. */
export type Verdict =
  | { readonly status: 'passed' }
  | { readonly status: 'skipped'; readonly needs: string }
  | {
      readonly status: 'failed';
      /** What was expected and what happened. */
      readonly problem: string;
      /** The smallest input found that shows it. Absent for a clause that takes none. */
      readonly counterexample?: string;
      /** The last of what the candidate printed on stderr. */
      readonly stderr?: string;
    };

/** What an isolated process tells. */
export type News =
  /** A trial begins. If the process dies now, this input is to blame. */
  | { readonly kind: 'trial'; readonly input?: string }
  /** Its event loop still turns. */
  | { readonly kind: 'pulse' }
  /** A part of the answer, which stands even if the process dies next. */
  | { readonly kind: 'finding'; readonly finding: unknown }
  | { readonly kind: 'verdict'; readonly verdict: Verdict }
  /** The candidate threw where no clause could catch it. */
  | { readonly kind: 'uncaught'; readonly stack: string }
  /** Nothing is left that could ever wake the process. */
  | { readonly kind: 'drained' }
  /** No clause can be tried on this module. */
  | { readonly kind: 'unusable'; readonly problem: string };

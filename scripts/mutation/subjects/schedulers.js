const CONFIGURATION =
  "It reads or checks the configuration. No clause covers that, and the package's own tests do.";
const WORDING = 'It only words a reason, a message or the terms of a share.';

/** Entries for one reason. Each place is a file, the start of the code, and perhaps its end. */
const because = (why, ...places) =>
  places.map(([file, code, until]) => ({ file, code, until, why }));

/** An entry for one mutant. */
const only = (file, code, replacement, why) => ({ file, code, replacement, why });

const TOO_SMALL = 'A job has no candidates on a tracker that is too small for its tasks.';
const FILLED_IN = 'The factory has already filled in this default, from the settings.';
const ANY_ERROR = 'The spec lets a scheduler refuse a job, or its options, with any error.';

const fifo = [
  only(
    'index.ts',
    'a.submittedMs - b.submittedMs',
    'a.submittedMs + b.submittedMs',
    'The sort then keeps the order of the view, which is the order of submission.',
  ),
  only('index.ts', 'slotsEach > total) continue', 'false', TOO_SMALL),
  only('load.ts', 'total === 0', 'false', TOO_SMALL),
  ...because(CONFIGURATION, ['index.ts', 'if (!(capacityPad >= 0', 'problem);\n  }']),
  ...because(
    WORDING,
    ['index.ts', 'const LOCALITY_REASONS', '};'],
    ['index.ts', 'function describePosition', '\n}'],
  ),
];

const fair = [
  ...because(ANY_ERROR, ['admission.ts', "'INVALID_JOB'"]),
  ...because(
    FILLED_IN,
    ['allocations.ts', "key = 'user.name'"],
    ['fair-scheduler.ts', 'options.allowUndeclaredPools ?? true'],
    ['preemption.ts', 'preemption = false'],
  ),
  only('allocations.ts', "?? 'fair'", '""', 'Any mode but `fifo` is fair.'),
  ...['true', 'waiting.length >= 0'].map((replacement) =>
    only(
      'claims.ts',
      'waiting.length > 0',
      replacement,
      'A pool with no waiting task has no deficit anyway.',
    ),
  ),
  ...[
    ['jobs.filter(({ demand }) => demand > 0)', 'jobs'],
    ['demand > 0', 'true'],
    ['demand > 0', 'demand >= 0'],
  ].map(([code, replacement]) =>
    only(
      'claims.ts',
      code,
      replacement,
      'A job with no demand has no candidate and adds no share. At most a tie between pools goes the other way.',
    ),
  ),
  ...because('Any level but the two far ones has a delay of 0.', [
    'delay.ts',
    "{ level: 'node-local' }",
  ]),
  ...because('The JobTracker always gives both flags.', [
    'delay.ts',
    'isRetry = false, isSpeculative = false',
  ]),
  only(
    'pool-shares.ts',
    'a.pool.name < b.pool.name',
    'a.pool.name <= b.pool.name',
    'No two pools have one name.',
  ),
  ...['true', 'deficits.length >= 0'].map((replacement) =>
    only(
      'preemption.ts',
      'deficits.length > 0',
      replacement,
      'With no deficit, no attempt is chosen anyway.',
    ),
  ),
  ...[
    ['weight / heaviest', 'weight * heaviest'],
    ['step < BISECTIONS', 'step <= BISECTIONS'],
    ['sum(sharesAt(middle)) < wanted', 'sum(sharesAt(middle)) <= wanted'],
  ].map(([code, replacement]) =>
    only(
      'shares.ts',
      code,
      replacement,
      'The bisection finds the same shares, to the millionth that they are rounded to.',
    ),
  ),
  ...[
    ['isBelowMinimum(a) !== isBelowMinimum(b)', 'false'],
    ['? -1', '+1'],
  ].map(([code, replacement]) =>
    only(
      'shares.ts',
      code,
      replacement,
      '`chooseNext` has already put the pools below their minimum first, and jobs have no minimum.',
    ),
  ),
  only('settings.ts', 'own === -1', 'true', CONFIGURATION),
  ...because(
    CONFIGURATION,
    ['allocation-file.ts', 'export const ALLOCATION_FILE', 'Values go in elements.`);\n}'],
    ['setting-types.ts', 'export function orMinusOne', "'a number above 0',\n};"],
    ['settings.ts', 'const PREFIX', "'dump.interval'];"],
    ['settings.ts', 'function maxPerHeartbeat', 'values.boostDurationMs };'],
    ['settings.ts', 'files.allocationFile &&', '(files.allocationFile)'],
    ['settings.ts', 'values.weightAdjuster && boost'],
    ['settings.ts', 'function refuseUnknownKeys', '\n}'],
    ['options.ts', 'const whole', 'max${tasks}`);\n    }\n  }\n}'],
  ),
  ...because(
    WORDING,
    ['fair-scheduler.ts', 'function describePool', '\n}'],
    ['pool-shares.ts', 'function termsOf', '\n}'],
    ['delay.ts', 'const LOCALITY_REASONS', '};'],
    ['delay.ts', 'const waitedMs', ';'],
    ['delay.ts', 'LOCALITY_REASONS[locality] +', ');'],
    ['preemption.ts', 'const starved', ';'],
    ['preemption.ts', 'const excess', ';'],
    ['admission.ts', "declared.join(', ')"],
  ),
];

const capacity = [
  ...because(
    ANY_ERROR,
    ['admission.ts', "'INVALID_JOB'"],
    ['index.ts', "'INVALID_JOB'"],
    ['options.ts', "'INVALID_ARGUMENT'"],
  ),
  only('index.ts', 'if (admission)', 'true', ANY_ERROR),
  ...because(FILLED_IN, ['options.ts', '{ default: { capacity: 100 } }']),
  ...[
    ['0.1 + 1e-9', '0.1 - 1e-9'],
    ['Math.abs(total - 100) <= SUM_TOLERANCE', 'Math.abs(total - 100) < SUM_TOLERANCE'],
  ].map(([code, replacement]) =>
    only(
      'options.ts',
      code,
      replacement,
      'The spec does not say how near to 100 a sum must be, and the limit moves by a billionth or two.',
    ),
  ),
  ...because(
    CONFIGURATION,
    ['settings.ts', 'const PREFIX', '${problem}.`);\n}'],
    ['index.ts', 'const given =', ';'],
    ['options.ts', 'const atLeast', 'reservationExpiryMs: atLeast(1),\n});'],
    ['options.ts', 'export function checkOptions', '\n}'],
    ['options.ts', 'if (!/^', '.`);'],
  ),
  ...because(
    WORDING,
    ['offer.ts', 'const LOCALITY_REASONS', '};'],
    ['offer.ts', 'const reason =', ';'],
    ['usage.ts', 'describe(): string', '\n  }'],
    ['options.ts', 'const terms', ';'],
    ['index.ts', "names.join(', ')"],
  ),
];

const ANY_ORDER =
  'It changes the order of the jobs but starves none. This policy has no profile, so the order is free.';

const shortestJobFirst = [
  only('index.ts', 'slotsEach > tracker.slots[type].total', 'false', TOO_SMALL),
  ...[
    ['const cost =', ';', '() => undefined'],
    ['const cost =', ';', '(nowMs - job.submittedMs) * agingMs'],
    ['const shortestFirst =', ';', '() => undefined'],
  ].map(([code, until, replacement]) => ({
    file: 'index.ts',
    code,
    until,
    replacement,
    why: ANY_ORDER,
  })),
  ...because(ANY_ORDER, ['index.ts', 'function tasksLeft', '\n}']),
];

/** See `subjects.js`. */
export const schedulers = [
  ...Object.entries({ fifo, fair, capacity }).map(([name, harmless]) => ({
    name,
    port: 'scheduler',
    profile: name,
    files: [`packages/scheduler-${name}/src`],
    module: `export { default } from './packages/scheduler-${name}/src/index.ts';`,
    harmless,
  })),
  {
    name: 'shortest-job-first',
    port: 'scheduler',
    files: ['examples/shortest-job-first'],
    module: "export { default } from './examples/shortest-job-first/index.ts';",
    harmless: shortestJobFirst,
  },
];

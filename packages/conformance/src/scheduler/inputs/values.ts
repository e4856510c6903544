/* Names and times that a real cluster has, and that code often does not expect. */

/** A day. */
export const DAY_MS = 86_400_000;

/** For users, pools and jobs, which may be called anything. */
export const NAMES: readonly string[] = [
  ...['constructor', '__proto__', 'toString', 'hasOwnProperty', 'length', 'undefined', 'null'],
  ...['ann', 'Ann', 'ANN', 'ann.lee', 'ann_lee', 'ann-lee', 'ann lee', 'anna', 'default', 'map'],
  ...['0', '7', '007', '10', '1e3', '-1', 'NaN', '4294967296'],
  ...[
    'ann:map',
    'ann|1',
    'a,b',
    'a;b=c',
    'LAB\\ann',
    'ann/node1@EXAMPLE.ORG',
    'c++ (2',
    '*',
    '100%',
  ],
  // The two that look alike differ in their code points. `Aa` and `BB` have one hash in Java.
  ...['Zo\u00eb O’Neil', 'Zoe\u0308 O’Neil', '李雷', '🐘', '"ann"', '$&', 'Aa', 'BB'],
  ...['x'.repeat(70) + '1', 'x'.repeat(70) + '2'],
];

/** For queues, whose names are in configuration keys. */
export const QUEUES: readonly string[] = [
  ...['labs', 'Labs', 'Default', 'constructor', '__proto__', '0', '10', 'night-jobs', 'a_m_b'],
];

/** For the first nodes of a cluster. */
export const HOSTS: readonly (readonly string[])[] = [
  ['constructor', '__proto__', 'localhost', 'LOCALHOST'],
  ['10.0.0.1', '10.0.0.10', '::1', '0'],
  ['node1.a.example.org', 'node1.b.example.org', 'node01', 'lab_m_1'],
];

/** For a tracker's rack. */
export const RACKS: readonly string[] = ['/rack1', '/rack2', '/default-rack', '/dc2/rack1'];

/** In 2027 the low 32 bits of the time are all 0 at this moment. */
const WRAP_MS = 419 * 2 ** 32;

/** When a cluster starts. Most are just before some way of storing a time overflows. */
export const START_TIMES_MS: readonly number[] = [
  ...[0, 0.5, WRAP_MS + 1.5 * 2 ** 31, WRAP_MS + 65_537, WRAP_MS + 65_535.25],
  ...[2 ** 31, 2 ** 32, WRAP_MS, WRAP_MS + 2 ** 31].map((wrapMs) => wrapMs - 100),
  ...[Date.UTC(2028, 0, 1), 2e12, 1000 * 2 ** 31].map((wrapMs) => wrapMs - 100),
];

/** Times with no heartbeat. */
export const PAUSES_MS: readonly number[] = [
  ...[0.25, 1, 11_000, 66_000, 660_000, 3_700_000, 3 * DAY_MS, 2 ** 31, 2 ** 32, 400 * DAY_MS],
];

/** The numbers of first jobs, so that the later ones pass a round number. */
export const FIRST_JOBS: readonly number[] = [1, 8, 98, 254, 998, 9998, 65_534, 99_998];

// For each message of a program: an example of it, and of its answer.
const nowMs = 1769860805000;
const JOB = 'job_202601311200_0001';
const task = (name) => `task_202601311200_0001_${name}`;
const attempt = (name) => `attempt_202601311200_0001_${name}`;
const node1 = { host: 'node1', rack: '/rack1' };
const node2 = { host: 'node2', rack: '/rack2' };

const example = (type, fields, answer) => ({
  [type]: { message: { type, nowMs, seed: 889516853, ...fields }, answer },
});
const start = (port, options, answer) =>
  example(
    'start',
    { nowMs: 0, version: 1, port, options, conf: { 'dfs.replication': '2' } },
    answer,
  );

const submitted = {
  id: JOB,
  user: 'ann',
  queue: 'default',
  priority: 'NORMAL',
  submittedMs: nowMs - 5000,
  conf: { 'mapred.job.name': 'wordcount' },
};
const counts = (total, running, runnable) => ({
  total,
  finished: 0,
  running,
  runnable,
  slotsEach: 1,
});
const profile = { ...submitted, tasks: { map: counts(40, 1, 39), reduce: counts(1, 0, 0) } };
const slots = (total, free) => ({ map: { total, free }, reduce: { total, free: total } });

const scheduler = {
  ...start(
    'scheduler',
    { heartbeatMs: 300, trackerExpiryMs: 600000 },
    { capabilities: ['check-job', 'pool-of', 'shares'], queues: ['default'] },
  ),
  ...example(
    'assign',
    {
      tracker: { ...node1, slots: slots(2, 1) },
      trackerCount: 2,
      clusterSlots: slots(4, 3),
      jobs: [
        {
          ...profile,
          candidates: {
            map: [
              {
                task: task('m_000001'),
                locality: 'node-local',
                isSpeculative: false,
                isRetry: false,
              },
            ],
            reduce: [],
          },
          runningAttempts: {
            map: [{ attempt: attempt('m_000000_0'), host: 'node1', startedMs: nowMs - 300 }],
            reduce: [],
          },
        },
      ],
    },
    [{ action: 'launch', task: task('m_000001'), reason: 'its job is the oldest' }],
  ),
  ...example(
    'check-job',
    {
      job: { ...submitted, tasks: { map: counts(40, 0, 0), reduce: counts(1, 0, 0) } },
      others: [],
    },
    { refusal: 'A job may have 30 maps at most.' },
  ),
  ...example(
    'pool-of',
    { seed: 0, job: { ...submitted, tasks: { map: counts(40, 0, 0), reduce: counts(1, 0, 0) } } },
    { pool: 'ann' },
  ),
  ...example('shares', { seed: 0, jobs: [profile], clusterSlots: { map: 4, reduce: 4 } }, [
    { name: 'ann', terms: 'a user', jobs: [JOB], slots: { map: 4, reduce: 1 } },
  ]),
};

const dataNodes = [node1, node2].map((node, index) => ({
  id: `DS-${index + 1}`,
  ...node,
  capacityBytes: 10e9,
  freeBytes: [6e9, 9e9][index],
  replicas: [60, 15][index],
}));

const placement = {
  ...start('placement', {}, {}),
  ...example(
    'choose-targets',
    {
      path: '/in.txt',
      sizeBytes: 67108864,
      candidates: dataNodes,
      existing: [],
      count: 2,
      writer: node1,
    },
    [
      { id: 'DS-1', reason: "the writer's own node" },
      { id: 'DS-2', reason: 'it is on another rack' },
    ],
  ),
  ...example(
    'choose-excess',
    { path: '/in.txt', holders: dataNodes, replication: 1 },
    { id: 'DS-1', reason: 'it has the least space' },
  ),
  ...example('sort-for-reading', { holders: dataNodes, reader: node2 }, ['DS-2', 'DS-1']),
};

const speculation = {
  ...start('speculation', {}, {}),
  ...example(
    'find-stragglers',
    {
      job: JOB,
      taskType: 'map',
      tasks: 2,
      waiting: 0,
      meanProgress: 0.55,
      attempts: [
        {
          attempt: attempt('m_000001_0'),
          host: 'node2',
          progress: 0.1,
          workedMs: 70000,
          mayBeChosen: true,
        },
      ],
      finished: [{ host: 'node1', workedMs: 20000 }],
      hosts: [
        { host: 'node1', progress: 1 },
        { host: 'node2', progress: 0.1 },
      ],
      slots: 4,
      speculating: 0,
    },
    [{ attempt: attempt('m_000001_0'), reason: 'it is at 10% after 70 s' }],
  ),
};

const plan = (list) => ({
  list,
  slotsEach: 1,
  maxAttempts: 4,
  maySpeculate: true,
  maxGivenUp: 0,
  maxSkip: 0,
});

const coordinator = {
  ...start(
    'coordinator',
    {
      heartbeatMs: 300,
      trackerExpiryMs: 10000,
      tickMs: 1000,
      blacklisting: { maxFaults: 4, windowMs: 10800000 },
    },
    { capabilities: ['locality'] },
  ),
  ...example(
    'submit',
    {
      job: {
        ...submitted,
        tasks: {
          map: plan([{ task: task('m_000000'), nodes: [node1] }]),
          reduce: plan([{ task: task('r_000000'), nodes: [] }]),
        },
        firstAttempt: 0,
        mapsBeforeReduces: 1,
        speculativeLagMs: 60000,
        maxTrackerFailures: 4,
        failuresBeforeSkipping: 2,
      },
    },
    [],
  ),
  ...example(
    'heartbeat',
    {
      ...node1,
      incarnation: '5f3a9c01',
      number: 7,
      slots: { map: 2, reduce: 2 },
      attempts: [
        {
          attempt: attempt('m_000000_0'),
          task: task('m_000000'),
          job: JOB,
          type: 'map',
          slots: 1,
          state: 'SUCCEEDED',
          progress: 1,
        },
      ],
    },
    [
      { action: 'accept', attempt: attempt('m_000000_0') },
      { action: 'launch', attempt: attempt('r_000000_0'), reason: 'all maps are finished' },
    ],
  ),
  ...example('tick', {}, [
    { action: 'lose-tracker', host: 'node2', reason: 'it has been silent for 10 s' },
  ]),
  ...example(
    'output-lost',
    { job: JOB, task: task('m_000000'), attempt: attempt('m_000000_0'), isHostAtFault: true },
    [],
  ),
  ...example('kill-job', { job: JOB }, []),
  ...example('set-priority', { job: JOB, priority: 'HIGH' }, []),
};

export const examples = { scheduler, placement, speculation, coordinator };

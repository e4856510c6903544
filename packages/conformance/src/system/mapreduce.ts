import type { Requirement } from '../clause.js';

/** The guarantees of MapReduce as a whole, by topic. Tests cite these ids in their titles. */
export const mapReduceRequirements: Readonly<Record<string, readonly Requirement[]>> = {
  "A job's result": [
    {
      id: 'MR-1',
      level: 'MUST',
      text: "A job's output is the same as that of a single loop that maps every record, groups by key and reduces each group. This holds for any size of splits and buffers, and any number of reducers.",
      reason:
        'That is the purpose of MapReduce: the user writes two functions, and need not think about the cluster.',
    },
    {
      id: 'MR-2',
      level: 'MUST',
      text: 'Each key goes to the reducer that the partitioner names, and each reducer gets its keys in sorted order.',
      reason: 'Joins, secondary sorts and total orders are built on this.',
    },
    {
      id: 'MR-3',
      level: 'MUST',
      text: 'A combiner may run any number of times, and one that is associative and commutative never changes the result.',
      reason: 'When it runs depends on how full the buffers happen to be.',
    },
    {
      id: 'MR-4',
      level: 'MUST',
      text: "A job with no reducers writes each map's output in the order in which it was emitted, and runs no combiner.",
      reason: 'Filters and generators need no shuffle.',
    },
    {
      id: 'MR-5',
      level: 'MUST',
      text: 'Input that cannot be read exactly fails the job, with a message that says where it is. Bytes that are never read as text pass through unchanged.',
      reason: 'A wrong result with no error is worse than no result.',
    },
    {
      id: 'MR-6',
      level: 'MUST',
      text: 'Counters are exact, and count only the one successful attempt of each task.',
      reason: 'People check their results against them.',
    },
    {
      id: 'MR-7',
      level: 'MUST',
      text: 'Jobs that run at the same time each give the output that they would give alone.',
      reason: 'They share trackers, slots and the shuffle.',
    },
    {
      id: 'MR-29',
      level: 'MUST',
      text: 'A job reads each input as it was when it was split, or fails and names the file.',
      reason:
        'Maps read at different times, so the result could otherwise mix two versions of a file.',
    },
  ],
  'The commit': [
    {
      id: 'MR-8',
      level: 'MUST',
      text: 'A job never overwrites. If two jobs race for one output folder, it gets the complete output of one of them.',
      reason: "The output folder may hold a week's work.",
    },
    {
      id: 'MR-9',
      level: 'MUST',
      text: 'No part file appears in the output before every task has succeeded.',
      reason: 'The next job must not start on half of its input.',
    },
    {
      id: 'MR-10',
      level: 'MUST',
      text: 'A job that fails or is killed leaves no output, and removes only its own files.',
      reason: 'It can then simply be run again.',
    },
    {
      id: 'MR-11',
      level: 'MUST',
      text: 'One attempt of each task commits. An attempt that keeps running after its tracker was lost cannot change the output.',
      reason: 'A tracker that seems dead may only be disconnected.',
    },
    {
      id: 'MR-31',
      level: 'MUST',
      text: '`_SUCCESS` is written only if every file that the committed attempts wrote is present, with the right size.',
      reason: 'The next job treats that file as proof that its input is complete.',
    },
  ],
  Scheduling: [
    {
      id: 'MR-12',
      level: 'SHOULD',
      text: 'A tracker is offered the maps whose block it holds, then those whose block is in its rack, then the rest.',
      reason: 'Moving the code costs less than moving the data.',
    },
    {
      id: 'MR-13',
      level: 'SHOULD',
      text: 'No step of a healthy job waits for a timer, and copying begins before the last map ends.',
      reason: 'A small job should finish quickly, and not wait for several heartbeat intervals.',
    },
    {
      id: 'MR-14',
      level: 'SHOULD',
      text: 'A task that is far behind the others gets a speculative attempt on another host.',
      reason: 'A job is as slow as its slowest task.',
    },
    {
      id: 'MR-15',
      level: 'MUST',
      text: 'A task whose attempt is preempted or killed runs again, and that attempt does not count as a failure.',
      reason: 'The task did not cause the problem.',
    },
    {
      id: 'MR-16',
      level: 'MUST',
      text: 'A job that no tracker could ever run is refused or failed, with the reason.',
      reason: 'Otherwise it would wait forever, with no message.',
    },
  ],
  'Tasks that fail': [
    {
      id: 'MR-17',
      level: 'MUST',
      text: "A task that fails is retried, on other nodes, up to its limit of attempts. Then it fails the job, unless the job allows that percentage of its tasks to fail. An error in the input or in the job's file, which would fail every attempt, is not retried.",
      reason: 'The cause of a failure may be the node, or the job.',
    },
    {
      id: 'MR-18',
      level: 'MUST',
      text: 'An attempt that reports no progress for the task timeout fails. An attempt that is waiting for maps, or for permission to commit, does not.',
      reason: 'A task that hangs would block its job and hold its slot forever.',
    },
    {
      id: 'MR-19',
      level: 'MUST',
      text: 'Records are skipped only if the job asks for it. Even then, only the records that it fails on are skipped, up to its limit.',
      reason: "Dropping data is the user's decision.",
    },
    {
      id: 'MR-20',
      level: 'MUST',
      text: 'A short outage of HDFS does not count as a failed attempt. An outage that does not end fails the job, with its cause.',
      reason: 'The job did not cause the outage, but it must not wait forever.',
    },
  ],
  'Trackers that fail': [
    {
      id: 'MR-21',
      level: 'MUST',
      text: 'When a tracker is lost, its attempts run again elsewhere, and so do its finished maps if reduces need them.',
      reason: "Map output is stored only on that tracker's disk.",
    },
    {
      id: 'MR-22',
      level: 'MUST',
      text: 'If map output is damaged or cannot be copied, the map runs again. Damaged output is never reduced.',
      reason: 'A bit that flips in the shuffle would otherwise reach the result.',
    },
    {
      id: 'MR-30',
      level: 'MUST',
      text: 'If a map that runs again gives different output, every reduce that may have copied the earlier output runs again, even if it has finished.',
      reason:
        'A map may choose its keys at random. Some records would then be lost, and others counted twice.',
    },
    {
      id: 'MR-23',
      level: 'MUST',
      text: 'An attempt starts exactly once, even if the reply to a heartbeat is lost.',
      reason:
        'Starting it twice would use too many slots, and never starting it would stall the job.',
    },
    {
      id: 'MR-24',
      level: 'SHOULD',
      text: 'A host on which tasks keep failing is avoided for a while, but a job always has some host left to run on.',
      reason: 'A broken node fails tasks quickly, so it asks for more tasks than any other node.',
    },
  ],
  "The JobTracker's recovery": [
    {
      id: 'MR-25',
      level: 'MUST',
      text: 'After a restart at any step, the JobTracker resumes each job that it had accepted, under the same id. A job that was killed stays killed.',
      reason: 'A client that is waiting should see only a pause.',
    },
    {
      id: 'MR-26',
      level: 'MUST',
      text: 'No job id is given out twice, even across a restart.',
      reason: 'Folders, logs and map output are all named after it.',
    },
    {
      id: 'MR-27',
      level: 'MUST',
      text: 'Under any combination of crashes and partitions that eventually ends, a job gives the same output as without them.',
      reason: 'Recovery paths interact in ways that no single test covers.',
    },
  ],
  Users: [
    {
      id: 'MR-28',
      level: 'MUST',
      text: "A job reads and writes with its user's permissions. Only that user and its queue's administrators can control it or see its details.",
      reason: 'The students of a class share one cluster.',
    },
  ],
};

import { fair } from '@howdah/scheduler-fair';
import { shortestJobFirst } from '../../support/shortest-job-first.js';
import {
  around,
  launch,
  makingWay,
  offered,
  only,
  ordering,
  plain,
  preempt,
  seeing,
  sharing,
  withCounts,
  withSlots,
} from './mistakes.js';

let sharedTurn = 0;
let sharedClockMs = 0;

export const brokenSchedulers = {
  'SCHED-1': {
    'is async': plain((assign) => async (view) => assign(view)),
    'returns nothing when it has nothing to say': plain((assign) => (view) => {
      const decisions = assign(view);
      return decisions.length > 0 ? decisions : undefined;
    }),
    'gives no reason': plain(
      (assign) => (view) => assign(view).map((one) => ({ ...one, reason: '' })),
    ),
  },
  'SCHED-2': {
    'takes the first candidate forevery slot': seeing(shortestJobFirst, (job) => ({
      candidates: (type) => [...job.candidates(type)].map((_, __, [first]) => first),
    })),
    'makes up the ids of reduces': seeing(shortestJobFirst, (job) => ({
      candidates: (type) =>
        type === 'reduce' && job.tasks.reduce.total > 0 && job.tasks.reduce.running === 0
          ? [{ task: `${job.id.replace('job', 'task')}_r_000000` }]
          : job.candidates(type),
    })),
  },
  'SCHED-3': {
    'fills the total of slots, not the free ones': plain(
      (assign) => (view) => assign(withSlots(view, ({ total }) => ({ total, free: total }))),
    ),
    'forgets slotsEach': seeing(shortestJobFirst, (job) =>
      withCounts(job, () => ({ slotsEach: 1 })),
    ),
    "takes a reduce to be as wide as its job's maps": seeing(shortestJobFirst, (job) =>
      withCounts(job, () => ({ slotsEach: job.tasks.map.slotsEach })),
    ),
    "remembers each host's number of slots": plain((assign) => {
      const first = new Map();
      return (view) => {
        const { host, slots } = view.tracker;
        if (!first.has(host)) first.set(host, slots.map.total);
        const extra = first.get(host) - slots.map.total;
        return assign(
          withSlots(view, (own) =>
            own === slots.map ? { ...own, free: own.free + Math.max(0, extra) } : own,
          ),
        );
      };
    }),
    'counts the free slots again for each job': plain(
      (assign) => (view) => view.jobs.flatMap((job) => assign({ ...view, jobs: [job] })),
    ),
  },
  'SCHED-4': {
    'preempts a task, not an attempt': plain((assign) => (view) => {
      const asTask = (attempt) => attempt.replace('attempt', 'task').replace(/_\d+$/, '');
      return makingWay(assign)(view).map((one) =>
        one.attempt ? preempt(asTask(one.attempt)) : one,
      );
    }),
    'preempts its victim again until the slot is free': plain((assign) => {
      let victim;
      return (view) => {
        victim ??= makingWay(() => [])(view)[0];
        if (view.tracker.slots.map.free > 0) victim = undefined;
        return [...assign(view), ...(victim ? [victim] : [])];
      };
    }),
  },
  'SCHED-5': {
    'has no queue called default': () => ({ ...shortestJobFirst(), queues: ['batch'] }),
    'takes only plain names': () => ({
      ...shortestJobFirst(),
      checkJobSubmission({ user }) {
        if (!/^\w+$/.test(user)) throw new Error('That is not a user.');
      },
    }),
    'demands a key of its own': () => ({
      ...shortestJobFirst(),
      checkJobSubmission({ conf }) {
        if (!conf['deadline']) throw new Error('A job needs a deadline.');
      },
    }),
  },
  'SCHED-6': {
    'forgets its waits after two seconds with no heartbeat': () => {
      let [inner, lastMs] = [fair(), 0];
      return {
        assign(view) {
          if (view.nowMs - lastMs > 2000) inner = fair();
          lastMs = view.nowMs;
          return inner.assign(view);
        },
      };
    },
    'keeps the time in 32 bits': around(
      fair,
      (assign) => (view) => assign({ ...view, nowMs: view.nowMs | 0 }),
    ),
    'divides by the number of maps': offered(shortestJobFirst, (one, { tasks: { map } }, type) =>
      type === 'map' || map.finished / map.total >= 0.05 ? [one] : [],
    ),
    'waits forever for a node-local slot': offered(shortestJobFirst, (candidate) =>
      ['node-local', 'anywhere'].includes(candidate.locality) ? [candidate] : [],
    ),
    'forgets the reduces': plain((assign) => (view) => only('map', assign(view))),
    'has no queue for the lowest priority': offered(shortestJobFirst, (candidate, { priority }) =>
      priority === 'VERY_LOW' ? [] : [candidate],
    ),
  },
  'SCHED-7': {
    'gives no quota back for a failed attempt': () => {
      let launched = 0;
      const inner = offered(shortestJobFirst, (one, { tasks: { map, reduce } }) =>
        launched - map.finished - reduce.finished < 1000 ? [one] : [],
      )();
      return { assign: (view) => inner.assign(view).filter(() => ++launched) };
    },
    'never launches a task twice': () => {
      const launched = new Set();
      const inner = offered(shortestJobFirst, (one) => (launched.has(one.task) ? [] : [one]))();
      const note = (decision) => launched.add(decision.task) && decision;
      return { assign: (view) => inner.assign(view).map(note) };
    },
    'is done with the maps once a reduce runs': offered(shortestJobFirst, (one, { tasks }, type) =>
      type === 'map' && tasks.reduce.running > 0 ? [] : [one],
    ),
  },
  'SCHED-8': {
    'prefers the job with the most maps left': ordering(
      () =>
        ({ tasks: { map } }) =>
          map.finished - map.total,
    ),
    'prefers a job whose input is near': ordering(() => (job) => {
      const [first] = job.candidates('map');
      return first?.locality === 'off-switch' ? 1 : 0;
    }),
    'looks only at the 256 newest jobs': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.slice(-256) }),
    ),
    'orders by the number in the id': ordering(
      () =>
        ({ id }) =>
          Number(id.split('_')[2]),
    ),
    'lets the newest job win a tie': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.toReversed() }),
    ),
  },
  'SCHED-9': {
    'asks only the first job': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.slice(0, 1) }),
    ),
    'waits half a minute for locality': () => fair({ nodeDelayMs: 15_000, rackDelayMs: 15_000 }),
  },
  'SCHED-10': {
    ...Object.fromEntries(
      Object.entries({
        'Date.now': () => Date.now(),
        'new Date': () => new Date().getTime(),
        'performance.now': () => performance.now(),
        'process.hrtime': () => 1000 * process.hrtime()[0],
      }).map(([name, now]) => [
        `turns the queue round after a minute of ${name}`,
        ordering(() => {
          const startMs = now();
          return ({ id }) => (now() - startMs > 60_000 ? -1 : 1) * Number(id.slice(-4));
        }),
      ]),
    ),
    'forgets in shares the users who have no job': () => {
      const inner = shortestJobFirst();
      const waits = new Map();
      return {
        assign(view) {
          for (const { user } of view.jobs) waits.set(user, (waits.get(user) ?? 0) + 1);
          forgetIdle(view.jobs);
          const reason = `the users have waited for ${[...waits.values()].join()} heartbeats`;
          return inner.assign(view).map((one) => ({ ...one, reason }));
        },
        shares(jobs) {
          forgetIdle(jobs);
          return [];
        },
      };
      function forgetIdle(jobs) {
        for (const user of waits.keys())
          if (!jobs.some((job) => job.user === user)) waits.delete(user);
      }
    },
    'very rarely skips a heartbeat': plain(
      (assign) => (view) => (Math.random() < 1e-6 ? [] : assign(view)),
    ),
    'starts a new count on a timer': plain((assign) => {
      let turn = 0;
      setInterval(() => (turn = 0), 3_600_000).unref();
      return (view) => assign(view).map((one) => ({ ...one, reason: `turn ${++turn}` }));
    }),
    'counts a call of shares as a turn': () => {
      let turn = 0;
      const inner = shortestJobFirst();
      return {
        assign: (view) => inner.assign(view).map((one) => ({ ...one, reason: `turn ${++turn}` })),
        shares: () => (turn++, []),
      };
    },
    'keeps the last time in the module, and resets it in the factory': plain((assign) => {
      sharedClockMs = 0;
      return (view) => {
        const reason = `${view.nowMs - sharedClockMs} ms have passed`;
        sharedClockMs = view.nowMs;
        return assign(view).map((one) => ({ ...one, reason }));
      };
    }),
    'chooses with Math.random': plain((assign) => (view) => {
      const reason = `it drew the ticket ${Math.random()}`;
      return assign(view).map((decision) => ({ ...decision, reason }));
    }),
    'keeps its count of turns in the module': plain(
      (assign) => (view) => assign(view).map((one) => ({ ...one, reason: `turn ${++sharedTurn}` })),
    ),
  },
  'SCHED-11': {
    'writes a default into the conf': () => ({
      ...shortestJobFirst(),
      checkJobSubmission: ({ conf }) => void (conf['deadline'] ??= '0'),
    }),
    'sorts the jobs in place': plain((assign) => (view) => {
      view.jobs.sort((a, b) => a.tasks.map.total - b.tasks.map.total);
      return assign(view);
    }),
    'counts down the free slots in the view': plain((assign) => (view) => {
      const decisions = assign(view);
      view.tracker.slots.map.free -= only('map', decisions).length;
      return decisions;
    }),
  },
  'SCHED-12': {
    'keeps each job as it first saw it': plain((assign) => {
      const known = new Map();
      const first = (job) => known.get(job.id) ?? known.set(job.id, job).get(job.id);
      return (view) => assign({ ...view, jobs: view.jobs.map(first) });
    }),
    'goes on with the list of the last heartbeat': () => {
      let rest;
      return {
        assign({ jobs, tracker }) {
          if (jobs.length === 0 || tracker.slots.map.free === 0) return [];
          rest ??= jobs[0].candidates('map')[Symbol.iterator]();
          const { value } = rest.next();
          if (!value) rest = undefined;
          return value ? [launch(value.task)] : [];
        },
      };
    },
  },
  'SCHED-13': {
    'takes the running attempts for an array': seeing(shortestJobFirst, (job) => ({
      newest: job.runningAttempts('map').at(-1),
    })),
    'takes the time for a whole number': plain(
      (assign) => (view) => (BigInt(view.nowMs), assign(view)),
    ),
    'assumes that there is a job': plain((assign) => (view) => {
      const shortest = view.jobs.reduce((a, b) => (b.tasks.map.total < a.tasks.map.total ? b : a));
      return assign({ ...view, jobs: [shortest] });
    }),
    'groups by user in a plain object': plain((assign) => (view) => {
      const byUser = {};
      for (const job of view.jobs) (byUser[job.user] ??= []).push(job);
      return assign({ ...view, jobs: Object.values(byUser).flat() });
    }),
    'takes a runnable job to have a candidate': plain((assign) => (view) => {
      const near = (job) => [...job.candidates('map')][0].locality === 'node-local';
      const jobs = view.jobs.filter((job) => job.tasks.map.runnable > 0 && near(job));
      return assign(jobs.length > 0 ? { ...view, jobs } : view);
    }),
  },
  'SCHED-14': {
    'spreads the candidates into an array': seeing(shortestJobFirst, (job) => ({
      candidates: (type) => [...job.candidates(type)],
    })),
  },
  'SCHED-15': {
    'returns a map of the shares': sharing((jobs) => new Map(jobs.map(({ user }) => [user, 1]))),
    'gives only the names': sharing((jobs) => jobs.map(({ user }) => user)),
  },
  'SCHED-16': {
    'divides by the demand for reduces': sharing((jobs, { map, reduce }) => {
      const demand = jobs.reduce((sum, { tasks }) => sum + tasks.reduce.runnable, 0);
      return [{ name: 'all', terms: '', jobs, slots: { map, reduce: (reduce * demand) / demand } }];
    }),
  },
  'SCHED-22': {
    'gives no pool for a job that names none': () => {
      const inner = shortestJobFirst();
      return { assign: (view) => inner.assign(view), poolOf: ({ conf }) => conf['my.pool'] };
    },
    'knows the pools only of the jobs that it has seen': () => {
      const [inner, pools] = [shortestJobFirst(), new Map()];
      return {
        assign(view) {
          for (const { id, user } of view.jobs) pools.set(id, user);
          return inner.assign(view);
        },
        poolOf: ({ id }) => pools.get(id),
      };
    },
  },
  'SCHED-17': {
    'compares ids as text': ordering(
      () =>
        ({ id }, { jobs }) =>
          jobs.filter((other) => other.id < id).length,
    ),
  },
};

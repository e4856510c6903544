import { describe, expect, test } from 'vitest';
import { countersOf, isFirst, onCluster, short, strict } from './support.js';

const LINES = ['l00', 'l01', 'l02', 'l03'];
const text = LINES.map((line) => `${line}\n`).join('');
const numberOf = ({ attempt }) => Number(attempt.split('_').at(-1));
const isEndOf = (name) => (event) => short(event.attempt) === name;
const twoMaps = { ...strict, 'mapred.max.split.size': '8' };

/** A job that copies its lines. Each attempt of a map sends them to the reduce that `keyOf` names. */
function copying(keyOf, beforeReduce) {
  return {
    reducers: 2,
    map: (offset, line, context) => [[keyOf(offset / 4, context), line]],
    partition: (key) => key % 2,
    setupReduce: beforeReduce,
    reduce: (_key, lines) => [...lines].map((line) => [null, line]),
  };
}
const fixed = (line) => line;
const salted = (line, context) => line + numberOf(context);

async function linesIn(cluster) {
  return Object.values(await cluster.tree())
    .join('')
    .trimEnd()
    .split('\n')
    .sort();
}

/** Reduce 0 finishes, the tracker of map 0 is lost, and only then does reduce 1 copy. */
async function loseMapBetweenReduces(cluster, keyOf, conf = {}) {
  const lost = cluster.next('tasktracker.lost');
  const job = copying(keyOf, ({ partition }) =>
    partition === 1 ? lost.then(() => {}) : undefined,
  );
  const running = cluster.runJob(job, { text, conf: { ...twoMaps, ...conf } });
  const { attempt } = await cluster.next('attempt.ended', isEndOf('m_000000_0'));
  await cluster.next('attempt.ended', isEndOf('r_000000_0'));
  cluster.host(`${cluster.hostOf.get(attempt)}-tt`).kill();
  return running;
}

describe('a map that runs again', () => {
  test(
    'and gives other output has a finished reduce run again (MR-30)',
    onCluster({}, async (cluster) => {
      const status = await loseMapBetweenReduces(cluster, salted);
      expect(await linesIn(cluster)).toEqual(LINES);
      expect(cluster.events('reduce.outdated').map(({ attempt }) => short(attempt))).toEqual([
        'r_000000_0',
      ]);
      expect(countersOf(status)).toMatchObject({
        MAP_OUTPUT_RECORDS: 4n,
        REDUCE_OUTPUT_RECORDS: 4n,
      });
      expect(status.failures).toEqual([]);
    }),
  );

  test(
    'and gives the same output keeps the finished reduce (MR-30)',
    onCluster({}, async (cluster) => {
      await loseMapBetweenReduces(cluster, fixed);
      expect(await linesIn(cluster)).toEqual(LINES);
      expect(cluster.attemptStates()).toHaveProperty('m_000000_1');
      expect(cluster.attemptStates()).not.toHaveProperty('r_000000_1');
    }),
  );

  test(
    'and is given up is missing from every part (MR-30)',
    onCluster({}, async (cluster) => {
      function failsLater(line, context) {
        if (context.partition === 0 && !isFirst(context)) throw new Error('Not again.');
        return line;
      }
      const conf = { 'mapred.max.map.failures.percent': '50' };
      await loseMapBetweenReduces(cluster, failsLater, conf);
      // The first map also reads the line that starts where its split ends.
      expect(await linesIn(cluster)).toEqual(['l03']);
    }),
  );

  test(
    'and gives other output stops a reduce that has copied, even as it finishes (MR-30)',
    onCluster({ nodes: 4, slots: { map: 1, reduce: 1 } }, async (cluster) => {
      const job = copying(salted, () => undefined);
      const replaced = cluster.next('attempt.ended', isEndOf('m_000000_1'));
      const cleanupReduce = () => replaced.then(() => []);
      const running = cluster.runJob({ ...job, cleanupReduce }, { text, conf: twoMaps });
      const { attempt } = await cluster.next('attempt.ended', isEndOf('m_000000_0'));
      await cluster.pause(1000);
      cluster.host(`${cluster.hostOf.get(attempt)}-tt`).kill();
      await running;
      expect(await linesIn(cluster)).toEqual(LINES);
      expect(cluster.attemptStates()).toMatchObject({ r_000000_0: 'KILLED', r_000001_0: 'KILLED' });
    }),
  );

  test(
    'costs each reduce one attempt, however many maps its tracker held (MR-30)',
    onCluster({ nodes: 2 }, async (cluster) => {
      const lost = cluster.next('tasktracker.lost');
      const job = copying(salted, () => lost.then(() => {}));
      const running = cluster.runJob(job, { maps: 30, conf: strict });
      await cluster.pause(5000);
      cluster.host('node1-tt').kill();
      const { counters } = await running;
      expect(cluster.events('map.output-lost').length).toBeGreaterThan(5);
      expect(await linesIn(cluster)).toHaveLength(30);
      expect(countersOf({ counters }).TOTAL_LAUNCHED_REDUCES).toBe(4n);
    }),
  );
});

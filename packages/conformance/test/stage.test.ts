import { clausesOf, runClause } from '@howdah/conformance';
import { inProcessLauncher } from '@howdah/mr-core';
import { expect, test } from 'vitest';
import { wrap } from './support/wrap.js';

test("the last stage's job has several blocks, spills and reducers", async () => {
  const spills = { map: [], reduce: [] };
  function factory(options) {
    const inner = inProcessLauncher(options);
    return wrap(inner, {
      run(job, { type, partition, ...task }, umbilical, signal) {
        spills[type][partition] = 0;
        const report = (event) => event.type === 'map.spilled' && spills[type][partition]++;
        return inner.run(job, { type, partition, ...task }, { ...umbilical, report }, signal);
      },
    });
  }
  const { spec, clause } = clausesOf('launcher').find((one) => one.clause.id === 'CLUSTER-5');
  expect(await runClause(spec, clause, { factory })).toEqual({ status: 'passed' });
  expect([spills.map.length, spills.reduce.length]).toEqual([4, 3]);
  expect(Math.min(...spills.map)).toBeGreaterThanOrEqual(3);
});

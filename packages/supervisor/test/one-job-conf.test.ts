import { expect, test } from 'vitest';
import { confForOneJob } from '../src/one-job-conf.js';

const REPLICAS = { 'dfs.replication': '1', 'mapred.submit.replication': '1' };
const SHUFFLE = {
  'mapred.reduce.slowstart.completed.maps': '1',
  'min.num.spills.for.combine': '10',
};

test.each([
  [{}, { ...REPLICAS, ...SHUFFLE }],
  [{ faults: 0 }, REPLICAS],
  [{ transport: 'tcp' }, REPLICAS],
  [{ placement: './mine.js' }, SHUFFLE],
  [{ nodes: 3 }, {}],
])("one command's cluster with %j has the defaults %j", (choices, defaults) => {
  expect(confForOneJob(choices)).toEqual(defaults);
});

test("a user's key takes the place of a default, in either spelling", () => {
  const conf = {
    'dfs.replication': '2',
    'mapreduce.client.submit.file.replication': '3',
    'mapreduce.job.reduce.slowstart.completedmaps': '0',
    'mapreduce.map.combine.minspills': '2',
  };
  expect(confForOneJob({ conf })).toEqual(conf);
});

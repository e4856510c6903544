import { expect, test } from 'vitest';
import { endpointOf, previousAddress } from '../src/daemon/endpoint.js';

const at = (bindHost, advertisedHost, address?) => ({
  interfaces: { bindHost, advertisedHost },
  address,
});

test.each([
  ['namenode', {}, {}],
  ['datanode', { 'fs.default.name': 'hdfs://master' }, {}],
  ['namenode', { 'fs.default.name': 'hdfs://master' }, at('master', 'master', 'master:8020')],
  ['namenode', { 'fs.defaultFS': 'hdfs://[::1]:9000/' }, at('::1', '::1', '[::1]:9000')],
  [
    'jobtracker',
    { 'mapred.job.tracker': 'master:8021', 'howdah.jobtracker.rpc-bind-host': '0.0.0.0' },
    at('0.0.0.0', 'master', 'master:8021'),
  ],
  ['datanode', { 'dfs.datanode.address': '0.0.0.0:0', 'slave.host.name': 'w' }, at('0.0.0.0', 'w')],
  ['tasktracker', { 'slave.host.name': 'w' }, at('127.0.0.1', 'w')],
])('where a %s listens under %j', (role, conf, expected) => {
  expect(endpointOf(role, conf)).toEqual(expected);
});

test.each([
  ['fs.default.name', 'file:///'],
  ['fs.default.name', 'hdfs://master:65536'],
  ['mapred.job.tracker', 'local'],
  ['slave.host.name', 'worker:50010'],
  ['dfs.name.dir', 'a,,b'],
  ['dfs.data.dir', 'a,b'],
])('%s cannot be %s', (key, value) => {
  expect(() => endpointOf('namenode', { [key]: value })).toThrow(`${key} must be`);
});

test('an old address is not taken again once its interface has been closed', () => {
  const conf = { 'dfs.datanode.address': '0.0.0.0:0' };
  const last = { conf, address: 'worker:4000' };
  expect(previousAddress('datanode', conf, last)).toBe('worker:4000');
  expect(previousAddress('datanode', {}, last)).toBeUndefined();
});

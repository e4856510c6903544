import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { acceptClusterAnywhere, clusterOption, requireCluster } from '../src/cluster-option.js';

afterEach(() => vi.unstubAllEnvs());

function parse(args, inEnvironment?) {
  vi.stubEnv('HOWDAH_CLUSTER', inEnvironment);
  const program = new Command().exitOverride();
  let seen;
  acceptClusterAnywhere(program);
  program
    .command('fs')
    .addOption(clusterOption())
    .argument('[words...]')
    .allowUnknownOption()
    .action((words, options) => void (seen = [requireCluster(options), ...words]));
  program.command('other').action(() => void (seen = 'ran'));
  program.parse(args, { from: 'user' });
  return seen;
}

test.each([
  '--cluster c fs -ls -R /',
  'fs --cluster c -ls -R /',
  'fs -ls --cluster=c -R /',
  'fs -ls -R / --cluster c',
])('%s names the cluster, whatever the environment says', (line) => {
  expect(parse(line.split(' '), 'another')).toEqual(['c', '-ls', '-R', '/']);
});

test('HOWDAH_CLUSTER replaces the option, and does not affect other commands', () => {
  expect(parse(['fs'], 'c')).toEqual(['c']);
  expect(parse(['other'], 'c')).toBe('ran');
});

test('a cluster that is missing, empty or not supported is an error', () => {
  expect(() => parse(['fs'])).toThrow('--cluster DIR, or in HOWDAH_CLUSTER');
  expect(() => parse(['fs'], '')).toThrow('--cluster DIR, or in HOWDAH_CLUSTER');
  expect(() => parse(['fs', '--cluster', ''], 'c')).toThrow('--cluster is empty');
  expect(() => parse(['other', '--cluster', 'c'])).toThrow('other takes no --cluster');
});

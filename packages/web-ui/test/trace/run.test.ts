import {
  findSequences,
  defaultSequence,
  parseTrace,
  slidesOf,
  toMermaid,
  toSvg,
} from '@howdah/web-ui';
import { beforeAll, describe, expect, test } from 'vitest';
import { onHdfs, payload } from '../../../hdfs-core/test/support/cluster.js';
import { explainAttempt, findSlots } from '../../src/trace/model/attempts.js';
import { countByRack, findFiles } from '../../src/trace/model/replicas.js';
import { EventSearch } from '../../src/trace/model/search.js';
import { shortAttempt } from '../../src/trace/model/format.js';
import { asTrace, transcript, troubledRun } from './support.js';

let run, events;
beforeAll(async () => {
  run = await troubledRun();
  ({ events } = parseTrace([{ name: 'run', text: asTrace(run.events) }]));
});
const stepsOf = (kind) => transcript(defaultSequence(findSequences(events, kind)));
const ofType = (type) => events.filter((event) => event.type === type);

describe('the sequence diagram of', () => {
  test('a write shows the pipeline, its failure and its recovery', () => {
    const [, { hosts }, { generation }] = ofType('pipeline.opened');
    const [a, b, c] = hosts;
    expect(stepsOf('write')).toEqual([
      'Client > NameNode: append, with a lease',
      'Client > NameNode: addBlock',
      `NameNode > Client: ${a}, ${b}, ${c}`,
      `Client > ${a}: packets: 16 KiB`,
      `${a} > ${b}: packets: 16 KiB`,
      `${b} > ${c}: packets: 16 KiB`,
      `${c} > ${b}: acks`,
      `${b} > ${a}: acks`,
      `${a} > Client: acks`,
      'Client > NameNode: commit 16 KiB',
      `! ${b}: ${b} drops out`,
      'Client > NameNode: updatePipeline',
      `NameNode > Client: new generation stamp ${generation}`,
      `Client > ${a}: packets: 16 KiB`,
      `${a} > ${c}: packets: 16 KiB`,
      `${c} > ${a}: acks`,
      `${a} > Client: acks`,
      'Client > NameNode: commit 32 KiB, and complete',
    ]);
  });

  test('a write that ends with its block shows the commit and the close apart', () => {
    expect(transcript(findSequences(events, 'write')[0]).slice(-2)).toEqual([
      'Client > NameNode: commit 64 KiB',
      'Client > NameNode: complete',
    ]);
  });

  test('a read continues at another replica from the damaged byte', () => {
    const next = ofType('block.read').find(({ offset }) => offset > 0).host;
    expect(stepsOf('read').slice(0, 7)).toEqual([
      'Client > NameNode: getBlockLocations',
      'NameNode > Client: the replicas of 2 blocks',
      `Client > ${run.corrupt}: readBlock`,
      `${run.corrupt} > Client: packets: 40 KiB`,
      `! ${run.corrupt} > Client: the read fails`,
      `Client > ${next}: readBlock from 40 KiB`,
      `${next} > Client: packets: 24 KiB`,
    ]);
  });

  test('a submission goes from the id to the end', () => {
    const steps = stepsOf('submission');
    expect(steps.slice(0, 8)).toEqual([
      'JobClient > JobTracker: getNewJobId',
      `JobTracker > JobClient: ${ofType('job.submitted')[0].job}`,
      'JobClient: computes 12 splits',
      'JobClient > HDFS: code, settings, splits',
      'JobClient > JobTracker: submitJob',
      'HDFS > JobTracker: settings, splits',
      'JobTracker: makes 12 maps and 2 reduces',
      'JobTracker: the job is RUNNING',
    ]);
    // The first map and reduce, and the maps that fail, lose their output and hang.
    const launched = steps.flatMap((step) => /launch .*?(\w+)$/.exec(step)?.[1] ?? []);
    expect(launched.sort().join(' ')).toBe('m0_0 m1_0 m1_1 m2_0 m2_1 m4_0 m4_1 r0_0');
    expect(steps.at(-1)).toBe('JobTracker: the job is SUCCEEDED');
  });

  test('a checkpoint has the steps of both daemons', () => {
    expect(stepsOf('checkpoint')).toEqual([
      'SecondaryNameNode > NameNode: rollEditLog',
      `NameNode: starts a new log after edit ${ofType('checkpoint.step')[0].txid}`,
      'NameNode > SecondaryNameNode: the image, and the edits since',
      'SecondaryNameNode: applies the edits to the image',
      'SecondaryNameNode: saves the new image',
      'SecondaryNameNode > NameNode: putImage: the new image',
      'NameNode: installs the new image',
    ]);
  });

  test('a shuffle copies each map once, from its host, and shows the one that ran again', () => {
    const steps = stepsOf('shuffle');
    const hostOf = new Map(
      ofType('attempt.assigned').map((it) => [shortAttempt(it.attempt), it.host]),
    );
    const copies = steps
      .map((step) => /^(\w+) > .*: (m\w+): .* to memory$/.exec(step))
      .filter(Boolean);
    expect(new Set(copies.map(([, , map]) => map.split('_')[0])).size).toBe(12);
    expect(copies.map(([, host]) => host)).toEqual(copies.map(([, , map]) => hostOf.get(map)));
    expect(steps).toContain('! JobTracker: gives up on m2_0');
    expect(steps).toContain(`JobTracker > ${hostOf.get('m2_1')}: launch the map again as m2_1`);
    expect(steps.at(-2)).toMatch(/has every map’s output/);
  });
});

test('slides, SVG and Mermaid all keep the numbers of the steps', () => {
  const shuffle = defaultSequence(findSequences(events, 'shuffle'));
  const slides = slidesOf(shuffle);
  expect(slides.map(({ first }) => first)).toEqual([
    1,
    ...slides.slice(0, -1).map(({ last }) => last + 1),
  ]);
  expect(slides.at(-1).last).toBe(shuffle.steps.length);
  const range = { first: 21, last: 23 };
  expect([...toSvg(shuffle, range).matchAll(/>(\d+)</g)].map(([, n]) => n)).toEqual([
    '21',
    '22',
    '23',
  ]);
  const part = `steps 21–23 of ${shuffle.steps.length}`;
  expect(toSvg(shuffle, range)).toContain(`Only a part: ${part}`);
  expect(toSvg(shuffle)).not.toContain('Only a part');
  expect(toMermaid(shuffle, range)).toContain(`, ${part}\n  autonumber 21\n`);
  expect(toMermaid(shuffle, range).match(/^ {2}p\d/gm)).toHaveLength(3);
});

test('the timeline has each attempt once, in a slot that its tracker has, with how it ended', () => {
  const slots = findSlots(events);
  expect(slots).toHaveLength(4 * 3);
  for (const { attempts } of slots) {
    for (const [index, { assigned }] of attempts.slice(1).entries()) {
      expect(assigned.timeMs).toBeGreaterThanOrEqual(attempts[index].endMs);
    }
  }
  const attempts = slots.flatMap((slot) => slot.attempts);
  expect(attempts).toHaveLength(ofType('attempt.assigned').length);
  const named = (name) => attempts.find(({ id }) => shortAttempt(id) === name);
  expect(['m1_0', 'm2_0', 'm4_0', 'm4_1'].map((name) => named(name).outcome)).toEqual([
    'FAILED',
    'LOST',
    'KILLED',
    'SUCCEEDED',
  ]);
  expect(attempts.filter(({ isSpeculative }) => isSpeculative)).toEqual([named('m4_1')]);
  const factsOf = (name) => Object.fromEntries(explainAttempt(named(name)).facts);
  expect(factsOf('m4_1')['Why a speculative attempt']).toMatch(/m_000004_0 is at/);
  expect(factsOf('m1_0')['Why it ended']).toContain('Bad record.');
  expect(factsOf('m1_0').Input).toMatch(/^hdfs:\S+: .*B from byte [\d,]+$/);
  expect(factsOf('r0_0').Input).toBeUndefined();
  expect(factsOf('r0_0').Copied).toMatch(/in 12 segments/);
});

test('the search finds names and times as the charts print them', () => {
  const search = new EventSearch(events);
  const find = (query) => search.find(query).events;
  const [first] = ofType('attempt.assigned');
  const named = (id) => events.filter((event) => JSON.stringify(event).includes(id));
  expect(find('R0_0')).toEqual(named('_r_000000_0'));
  expect(find('m1')).toEqual(named('_m_000001'));
  expect(find('m1_0 failed')).toContainEqual(expect.objectContaining({ state: 'FAILED' }));
  const { block } = ofType('block.allocated')[0];
  expect(find(`blk_${block} allocated`)).toEqual([ofType('block.allocated')[0]]);
  expect(find(`DataNode ${run.victim} is dead`)).toContain(ofType('datanode.dead')[0]);
  const time = new Date(first.timeMs).toISOString().slice(11, 23);
  expect(find(`${time} UTC`)).toEqual(
    events.filter(({ timeMs }) => Math.floor(timeMs) === Math.floor(first.timeMs)),
  );
  expect(find('1.5 s')).toEqual(events.filter(({ timeMs }) => timeMs >= first.timeMs + 1500));
  expect(search.find('3 min 20 s')).toEqual({ events: [], fromMs: first.timeMs + 200_000 });
});

test('replicas go through their states, and end up where the disks have them', () => {
  const files = findFiles(events);
  const [first, second] = files.find(({ path }) => path === '/books.txt').blocks;
  const statesOn = (block, host) =>
    block.find((it) => it.host === host).states.map(({ state }) => state);
  expect(statesOn(first, run.corrupt)).toEqual(expect.arrayContaining(['writing', 'live', 'bad']));
  expect(statesOn(second, run.victim).slice(0, 4)).toEqual(['writing', 'live', 'bad', 'away']);

  const onDisk = {};
  for (const host of run.cluster.nodes) {
    const { rack } = run.cluster.locationOf(host);
    const blocks = run.cluster
      .disk(host)
      .files()
      .filter((name) => /^blk_\d+$/.test(name));
    onDisk[rack] = (onDisk[rack] ?? 0) + blocks.length;
  }
  const drawn = countByRack(files).map(({ rack, counts }) => [rack, counts.at(-1).count]);
  expect(Object.fromEntries(drawn)).toEqual(onDisk);
  expect(files.map(({ path }) => path)).toContain('/out/part-r-00000');
});

test(
  'a block that is abandoned before its first ack leaves no replica being written',
  onHdfs({ nodes: 4 }, async (cluster) => {
    cluster.disk('node1').fail();
    await cluster.put('/a', payload(100), {}, cluster.client({ host: 'node1' }));
    const [{ blocks }] = findFiles(cluster.sim.events);
    expect(blocks.map((block) => block.filter(({ endMs }) => !endMs).length)).toEqual([0, 3]);
    expect(transcript(findSequences(cluster.sim.events, 'write')[0]).slice(3, 6)).toEqual([
      'Client > node1: opens the pipeline',
      '! node1: node1 drops out',
      'Client > NameNode: addBlock',
    ]);
  }),
);

test(
  'saveNamespace is a checkpoint with no SecondaryNameNode',
  onHdfs({ nodes: 1 }, async ({ hdfs, sim }) => {
    await hdfs.admin.safeMode('enter');
    await hdfs.admin.saveNamespace();
    expect(findSequences(sim.events, 'checkpoint').map(transcript)).toEqual([
      [
        'Administrator > NameNode: saveNamespace',
        expect.stringContaining('starts a new log'),
        'NameNode: installs the new image',
      ],
    ]);
  }),
);

test("with no failure to show, a write of the user's comes before the job's own files", () => {
  const write = (path, weight) => ({ kind: 'write', title: `Writing ${path}`, steps: [], weight });
  const writes = [
    write('/mapred/history/job_1.attempts', 9),
    write('/user/a/.staging/job_1/job.js', 8),
    write('/book', 1),
  ];
  expect(defaultSequence(writes)).toBe(writes[2]);
  expect(defaultSequence(writes.slice(0, 2))).toBe(writes[0]);
});

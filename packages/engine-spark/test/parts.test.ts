import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { counterTable } from '@howdah/mr-core';
import { createSecret, credentialsFor, RpcClient, serve } from '@howdah/rpc';
import { localFileSystem } from '@howdah/fs-local';
import { systemClock, systemRandom } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { workspace } from '../../../test/support/command.js';
import { proxyFileSystem } from '../src/executor/access.js';
import { CONTROL, readFrames, writeFrame } from '../src/executor/frames.js';
import { joinPieces, piecesOf, readJoined } from '../src/executor/pieces.js';
import { FileProtocol } from '../src/protocols.js';
import { Attempts } from '../src/tracker/attempts.js';
import { FileServer } from '../src/tracker/file-server.js';

const JOB = 'job_202601010000_0001';
const all = (items) => Readable.from(items).toArray();
const pattern = (sizeBytes) => Buffer.alloc(sizeBytes, 'a prime run');

test('frames come out whole wherever the stream is cut, and an incomplete one not at all', async () => {
  const frames = [
    { reducer: 70_000, data: Uint8Array.of(255, 10, 0) },
    { reducer: CONTROL, data: Uint8Array.of() },
    { reducer: 0, data: Uint8Array.of(1, 2) },
  ];
  const stream = new PassThrough();
  for (const frame of frames) await writeFrame(stream, frame);
  const bytes = [...(await buffer(stream.end()))].map((byte) => Uint8Array.of(byte));
  expect(await all(readFrames(Readable.from(bytes)))).toEqual(frames);
  expect(await all(readFrames(Readable.from(bytes.slice(0, -1))))).toEqual(frames.slice(0, 2));
});

test('a segment is joined from pieces in any order, and a missing map is an error', async () => {
  const { cwd } = workspace();
  const segment = pattern(200_000);
  const map = { partition: 0, attempt: 'attempt_202601010000_0001_m_000000_3' };
  const pieces = await all(
    piecesOf(map, { chunks: [segment.subarray(0, 9), segment.subarray(9)] }),
  );
  expect(pieces).toHaveLength(5);

  const [completion] = await joinPieces({ id: JOB, maps: 1 }, pieces.toReversed(), cwd);
  expect(completion).toMatchObject({ map: 0, attempt: map.attempt });
  expect(segment.equals(await buffer((await readJoined(completion)).chunks))).toBe(true);
  await expect(joinPieces({ id: JOB, maps: 2 }, pieces, cwd)).rejects.toThrow('1 of 2 maps');
});

describe("the records of a job's attempts", () => {
  function open(conf = {}) {
    const givenUp = [];
    const listener = { changed() {}, gaveUp: (_attempt, reason) => givenUp.push(reason) };
    const attempts = new Attempts({ id: JOB, conf, maps: 1, reduces: 0 }, [{}], listener);
    function run(ending) {
      const spec = attempts.begin('map', 0);
      attempts.end(spec, 'here', 0, ending);
      return spec.attempt;
    }
    return { attempts, run, givenUp };
  }
  const counted = (value) => ({ counters: [{ group: 'g', name: 'n', value }] });

  test('count only the attempt that Spark used, though others succeeded', () => {
    const { attempts, run } = open();
    const [first, winner] = [1n, 10n, 100n].map((value) => run(counted(value)));
    expect(counterTable(attempts.countersOf([winner]))).toMatchObject({
      g: { n: 10n },
      'Job Counters': { TOTAL_LAUNCHED_MAPS: 3n },
    });
    expect(attempts.progress('map')).toBe(1);
    for (const wrong of [[], [first, winner], [run(undefined)]])
      expect(() => attempts.countersOf(wrong)).toThrow(/winning attempts/);
  });

  test('give a task up at its limit, toward which lost attempts do not count', () => {
    const { run, givenUp } = open({ 'mapred.map.max.attempts': '2' });
    for (const ending of [undefined, { diagnostics: 'one' }, undefined]) run(ending);
    expect(givenUp).toEqual([]);
    const last = run({ diagnostics: 'two' });
    expect(givenUp).toEqual([`two\nA map task failed 2 times, last as ${last} on here.`]);
    expect(() => run(undefined)).toThrow(/given up/);
  });

  test('give a task up at once for a failure that is permanent', () => {
    const { run, givenUp } = open();
    run({ diagnostics: 'bad input', isPermanent: true });
    expect(givenUp).toEqual([expect.stringMatching(/^bad input\nA map task failed once/)]);
  });
});

test("executors reach a job's own files, and no others", async () => {
  const { cwd, read, list } = workspace({
    'in.txt': pattern(300_000),
    private: '',
    'out/_temporary/title': '',
  });
  const place = (name) => ({ scheme: 'file', path: join(cwd, name) });
  const places = {
    splits: [{ file: place('in.txt') }],
    folder: place('job'),
    output: place('out'),
  };
  const { service } = new FileServer({ fileSystems: [localFileSystem()] }, places);
  const environment = {
    transport: inproc(),
    clock: systemClock,
    random: systemRandom,
    events() {},
  };
  const secret = createSecret('me', systemRandom);
  const server = await serve(environment, { secret, name: 'command' }, [service]);
  onTestFinished(() => server.close());
  const rpc = new RpcClient(environment, credentialsFor(secret));
  const files = proxyFileSystem(rpc.stub(FileProtocol, server.address), 'file');

  const part = join(cwd, 'out/_temporary/part');
  const writer = await files.create(part);
  await writer.write(await buffer(files.read(join(cwd, 'in.txt'), { offset: 5 })));
  await writer.close();
  expect(read('out/_temporary/part')).toBe(String(pattern(300_000)).slice(5));

  const denied = { code: 'PERMISSION_DENIED' };
  await expect(buffer(files.read(join(cwd, 'private')))).rejects.toMatchObject(denied);
  await expect(files.list(cwd)).rejects.toMatchObject(denied);
  await expect(files.create(join(cwd, 'out/_SUCCESS'))).rejects.toMatchObject(denied);
  await expect(files.rename(part, join(cwd, 'out/part'))).rejects.toMatchObject(denied);
  await expect(files.mkdirs(`${cwd}/out/_temporary/../up`)).rejects.toThrow(/Malformed/);
  expect(list('out')).toEqual(['_temporary']);
});

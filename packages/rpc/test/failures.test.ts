import { getEventListeners } from 'node:events';
import { sleep } from '@howdah/flow';
import { describe, expect, test } from 'vitest';
import { DEFAULT_TIMEOUT_MS } from '../src/client.js';
import { ADDRESS, Demo, forever, setUp, tap } from './support.js';

/** A server whose `work` never answers, and the signals that its handlers were given. */
async function setUpStuck() {
  const signals: AbortSignal[] = [];
  return {
    signals,
    ...(await setUp({ work: (_, { signal }) => (signals.push(signal), forever()) })),
  };
}

describe('a deadline', () => {
  test.each([
    [undefined, DEFAULT_TIMEOUT_MS],
    [500, 500],
  ])('of %s ends a call on time, at both ends', async (timeoutMs, expectedMs) => {
    const { sim, stub, signals, failure } = await setUpStuck();
    const error = await failure(stub.work({}, { timeoutMs }));
    expect(error.code).toBe('DEADLINE_EXCEEDED');
    expect(error.message).toContain('Demo.work');
    expect(sim.clock.elapsedMs).toBe(expectedMs);
    await sim.runFor(10);
    expect(signals[0].aborted).toBe(true);
    expect(sim.clock.pendingTimers).toBe(0);
  });

  test('of Infinity never comes', async () => {
    const { sim, stub } = await setUp({ work: () => sleep(sim.clock, 1e9).then(() => 'late') });
    expect(await sim.run(stub.work({}, { timeoutMs: Infinity }), Infinity)).toBe('late');
  });

  test('leaves no timer or listener behind when the call ends first', async () => {
    const { sim, stub, failure } = await setUp();
    const { signal } = new AbortController();
    await sim.run(stub.echo(1, { signal }));
    await failure(stub.add({}, { signal }));
    expect(sim.clock.pendingTimers).toBe(0);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test('that one call misses does not fail another on the same quiet connection', async () => {
    const { sim, stub, failure } = await setUp({
      work: (ms) => sleep(sim.clock, ms).then(() => 'done'),
    });
    await sim.run(stub.echo(1));
    const waiting = stub.work(5000);
    expect((await failure(stub.work(5000, { timeoutMs: 100 }))).code).toBe('DEADLINE_EXCEEDED');
    expect(await sim.run(stub.echo(2))).toBe(2);
    expect(await sim.run(waiting)).toBe('done');
    await sim.runFor(10);
    expect(sim.network.connections('server')).toBe(1);
  });

  test('that one call misses does not fail another that waits for the same connection', async () => {
    const { sim, stub, failure } = await setUp();
    sim.network.partition('server');
    const waiting = stub.echo('waiting');
    expect((await failure(stub.echo(1, { timeoutMs: 100 }))).code).toBe('DEADLINE_EXCEEDED');
    sim.network.heal();
    expect(await sim.run(waiting)).toBe('waiting');
  });

  test('that passes while connecting means that the call is never made', async () => {
    const { sim, stub, signals, failure } = await setUpStuck();
    sim.network.partition('server');
    await failure(stub.work({}, { timeoutMs: 100 }));
    sim.network.heal();
    await sim.runFor(1000);
    expect(signals).toEqual([]);
    expect(sim.network.connections('server')).toBe(0);
  });
});

describe('cancelling', () => {
  test('fails the call at once and tells the handler', async () => {
    const { sim, stub, signals, failure } = await setUpStuck();
    const aborter = new AbortController();
    sim.clock.schedule(() => aborter.abort(), 100);
    expect((await failure(stub.work({}, { signal: aborter.signal }))).code).toBe('CANCELLED');
    expect(sim.clock.elapsedMs).toBe(100);
    await sim.runFor(10);
    expect(signals[0].reason.code).toBe('CANCELLED');
    expect(sim.clock.pendingTimers).toBe(0);
    expect(sim.network.connections('server')).toBe(1);
  });

  test('beforehand sends nothing', async () => {
    const { sim, stub, failure } = await setUp();
    const frames = tap(sim);
    expect((await failure(stub.echo(1, { signal: AbortSignal.abort() }))).code).toBe('CANCELLED');
    await sim.runFor(100);
    expect(frames).toEqual([]);
  });

  test('follows from the death of the caller', async () => {
    const { sim, stub, signals } = await setUpStuck();
    void stub.work({});
    await sim.runUntil(() => signals.length > 0);
    sim.host('client').crash();
    await sim.runFor(10);
    expect(signals[0].reason.code).toBe('CONNECTION_LOST');
  });
});

describe('a client', () => {
  test('connects again after a refusal, a cut and a crash, but repeats no call', async () => {
    const { sim, stub, server, start, signals, failure } = await setUpStuck();
    await sim.run(server.close());
    expect((await failure(stub.echo(1))).code).toBe('CONNECTION_REFUSED');
    await start();

    sim.clock.schedule(() => sim.network.cut('client', 'server'), 100);
    expect((await failure(stub.work({}))).code).toBe('CONNECTION_LOST');
    sim.clock.schedule(() => sim.host('server').crash(), 100);
    expect((await failure(stub.work({}))).code).toBe('CONNECTION_LOST');
    await start();
    expect(await sim.run(stub.echo(2))).toBe(2);
    expect(signals).toHaveLength(2);
  });

  test('gets an answer or CONNECTION_LOST wherever the connection is cut, and recovers', async () => {
    const outcomes = [];
    for (let frame = 1; frame <= 8; frame++) {
      const { sim, stub } = await setUp();
      sim.network.afterFrames(frame, {}, () => sim.network.cut('client', 'server'));
      const echo = stub.echo({ data: new Uint8Array(5000) });
      outcomes.push(
        await sim.run(echo).then(
          ({ data }) => data.length,
          (error) => error.code,
        ),
      );
      await sim.runFor(10);
      expect([sim.clock.pendingTimers, sim.network.connections('server')]).toEqual([0, 0]);
      expect(await sim.run(stub.echo(1))).toBe(1);
    }
    expect(outcomes).toEqual([...Array(7).fill('CONNECTION_LOST'), 5000]);
  });

  test('fails its calls when it is closed, and keeps no connection', async () => {
    const { sim, client, stub, failure } = await setUp();
    const old = stub.work({}).catch((error) => error.code);
    await failure(stub.work({}, { timeoutMs: 100 }));
    const recent = stub.work({}).catch((error) => error.code);
    await sim.runFor(100);
    const dialling = client
      .stub(Demo, async () => ADDRESS)
      .echo(1)
      .catch((error) => error.code);
    client.close();
    expect(await sim.run(Promise.all([old, recent, dialling]))).toEqual(
      Array(3).fill('CONNECTION_LOST'),
    );
    expect((await failure(stub.echo(1))).code).toBe('CLOSED');
    await sim.runFor(100);
    expect([sim.clock.pendingTimers, sim.network.connections('server')]).toEqual([0, 0]);
  });
});

describe('a target that is looked up', () => {
  async function setUpMoving() {
    const setup = await setUp();
    const registry = { address: ADDRESS, lookUps: 0 };
    const stub = setup.client.stub(Demo, async () => (registry.lookUps++, registry.address));
    await setup.sim.run(Promise.all([stub.echo(1), stub.echo(2)]));
    await setup.start('spare');
    registry.address = 'spare:8020';
    return { ...setup, stub, registry };
  }

  test('is looked up once for each connection', async () => {
    const { sim, stub, registry } = await setUpMoving();
    await sim.run(stub.echo(1));
    expect(registry.lookUps).toBe(1);
    sim.host('server').crash();
    await sim.runFor(10);
    expect(await sim.run(stub.echo(2))).toBe(2);
    expect(registry.lookUps).toBe(2);
  });

  test.each([
    ['a call', (stub) => stub.echo(1, { timeoutMs: 100 })],
    ['a stream', async (stub) => (await stub.pipe({})).receive(100)],
  ])('is followed after %s meets silence', async (_, use) => {
    const { sim, stub, failure } = await setUpMoving();
    sim.host('server').losePower();
    expect((await failure(use(stub))).code).toBe('DEADLINE_EXCEEDED');
    expect(await sim.run(stub.echo(2))).toBe(2);
    expect(sim.network.connections('client')).toBe(1);
  });

  test('is followed after another daemon has taken its old address', async () => {
    const { sim, stub, registry, start, failure } = await setUpMoving();
    sim.host('server').crash();
    await start('server', []);
    await sim.runFor(10);
    registry.address = ADDRESS;
    expect((await failure(stub.echo(1))).code).toBe('UNSUPPORTED');
    registry.address = 'spare:8020';
    expect(await sim.run(stub.echo(2))).toBe(2);
  });

  test('fails only the calls that needed a look-up that failed or hung', async () => {
    const { sim, client, failure } = await setUp();
    const lookUps = [
      () => Promise.reject(new Error('No address yet.')),
      forever,
      async () => ADDRESS,
    ];
    const stub = client.stub(Demo, () => lookUps.shift()());
    expect((await failure(stub.echo(1))).message).toBe('No address yet.');
    expect((await failure(stub.echo(2))).code).toBe('DEADLINE_EXCEEDED');
    expect(await sim.run(stub.echo(3))).toBe(3);
  });
});

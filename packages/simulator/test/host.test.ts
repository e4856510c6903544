import { reporter } from '@howdah/contracts';
import { Simulation } from '@howdah/simulator';
import { interval } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { connect, drain, outcomes, upTo, watch } from './support.js';

const refused = (reason) => ({ type: 'rpc.refused', reason }) as const;

describe.each(['kill', 'crash', 'losePower'])('after %s', (faultMethod) => {
  test('nothing of the old incarnation runs again, even once the host is back', async () => {
    const sim = new Simulation(1);
    const { near, far, address } = await connect(sim);
    const host = sim.host('a');
    const environment = host.environment();
    const storage = host.disk().open();
    const file = await sim.run(storage.create('file'));
    let beats = 0;
    const useEverything = () => {
      interval(10, environment.clock).subscribe(() => beats++);
      return [
        near.receive(),
        near.send(new Uint8Array(1e6)),
        environment.transport.connect(address),
        environment.transport.connect('b:1'),
        environment.transport.listen(() => undefined),
        storage.size('missing'),
        file.sync(),
      ].map(watch);
    };
    const pending = useEverything();
    host[faultMethod]();
    host.environment();
    const later = [...useEverything(), watch(file.close()), watch(storage.close())];
    reporter(environment, 'ghost')(refused('Boo.'));
    watch(far.send(new Uint8Array(1)));
    await sim.runFor(1000);
    expect(new Set([...pending, ...later].map(({ state }) => state))).toEqual(new Set(['pending']));
    expect([beats, sim.clock.pendingTimers, sim.network.connections('b')]).toEqual([0, 0, 0]);
    expect(sim.events.map(({ type }) => type)).toEqual(['fault.injected', 'host.restarted']);
  });

  test('a new incarnation can listen at the old address, but never gets it as a free port', async () => {
    const sim = new Simulation(1);
    const { address } = await connect(sim);
    const host = sim.host('b');
    host[faultMethod]();
    expect(host.isUp).toBe(false);
    const { transport } = host.environment();
    expect(host.isUp).toBe(true);
    expect((await sim.run(transport.listen(() => undefined))).address).not.toBe(address);
    let accepted = 0;
    await sim.run(transport.listen(() => accepted++, address));
    await sim.run(sim.host('a').environment().transport.connect(address));
    expect(accepted).toBe(1);
  });

  test('a prefix of the frames under way arrives', async () => {
    const arrived = await outcomes(async (sim) => {
      const { near, far } = await connect(sim);
      const read = drain(far);
      for (const n of upTo(3)) void near.send(Uint8Array.of(n));
      sim.host('a')[faultMethod]();
      await sim.runFor(100);
      return `${read.frames.join('')} ${read.hasEnded}`;
    }, 30);
    expect(arrived).toEqual(
      ['', '0', '01', '012'].map((frames) => `${frames} ${faultMethod !== 'losePower'}`),
    );
  });
});

test('a host without power is silent until it is back, and then resets old connections', async () => {
  const sim = new Simulation(1);
  const [busy, idle] = [await connect(sim), await connect(sim)];
  const reads = [drain(busy.near), drain(idle.near)];
  sim.host('b').losePower();
  const connecting = watch(sim.host('a').environment().transport.connect(busy.address));
  const send = watch(busy.near.send(new Uint8Array(1e6)));
  const seen = () => [connecting.state, send.state, ...reads.map(({ hasEnded }) => hasEnded)];
  await sim.runFor(1e6);
  expect(seen()).toEqual(['pending', 'pending', false, false]);
  sim.host('b').environment();
  await sim.runFor(100);
  expect(seen()).toEqual(['CONNECTION_REFUSED', 'CONNECTION_LOST', true, false]);
});

test('a host that crashes as a frame arrives never sees it', async () => {
  const sim = new Simulation(1);
  const { near, far } = await connect(sim);
  const read = drain(far);
  sim.network.afterFrames(2, { to: 'b' }, () => sim.host('b').crash());
  for (const n of upTo(3)) void near.send(Uint8Array.of(n));
  await sim.runFor(100);
  expect([read.frames.join(''), read.hasEnded]).toEqual(['0', false]);
});

test("a crash leaves other hosts' timers alone, and may follow from an event", async () => {
  const sim = new Simulation(1);
  for (const name of ['a', 'b']) {
    const environment = sim.host(name).environment();
    interval(10, environment.clock).subscribe((n) =>
      reporter(environment, name)(refused(`${name}${n}`)),
    );
  }
  const received = [];
  sim.events$.subscribe((event) => event.reason === 'a1' && sim.host('a').crash());
  sim.events$.subscribe((event) => received.push(event));
  await sim.runFor(30);
  expect(sim.events.map((event) => event.reason ?? event.fault)).toEqual([
    'a0',
    'b0',
    'a1',
    'crash',
    'b1',
    'b2',
  ]);
  expect(received).toEqual(sim.events);
});

test('each process has its own randomness, and each name one disk', () => {
  const host = new Simulation(1).host('a');
  const draws = [host.environment(), host.environment(), (host.crash(), host.environment())].map(
    ({ random }) => random.next(),
  );
  expect(new Set(draws).size).toBe(3);
  expect(host.disk('name')).toBe(host.disk('name'));
  expect(host.disk('name')).not.toBe(host.disk('data'));
  expect(() => host.disk('name', { capacityBytes: 1 })).toThrow('Give its options on first use');
});

import { reporter } from '@howdah/contracts';
import {
  bytes,
  call,
  createSecret,
  credentialsFor,
  defineProtocol,
  implement,
  returns,
  RpcClient,
  serve,
} from '@howdah/rpc';
import { sleep } from '@howdah/flow';
import { Simulation } from '@howdah/simulator';
import * as z from 'zod/mini';

const Store = defineProtocol('Store', {
  put: call(z.object({ name: z.string(), data: bytes }), returns()),
});

/**
 * Clients store files on three servers under seeded faults. Returns all that could be observed, and
 * the acknowledged files that a last crash did not leave whole.
 */
export async function runWorkload(seed: number, { isCareless = false } = {}) {
  const sim = new Simulation(seed);
  const secret = createSecret('owner', sim.random);
  const servers = ['node1', 'node2', 'node3'].map((name) => sim.host(name));
  const trace = [];
  const acknowledged = [];
  const log = (...what) => trace.push(JSON.stringify([sim.clock.elapsedMs, ...what]));
  sim.events$.subscribe(log);
  sim.network.deliveries$.subscribe(({ from, to, frame }) => log(from, to, frame.join()));
  for (const host of servers) host.disk().calls$.subscribe((call) => log(host.name, call));

  function start(host) {
    const storage = host.disk().open();
    const put = async ({ name, data }) => {
      const file = await storage.create(name);
      await file.append(data);
      if (!isCareless) await file.close();
    };
    void serve(host.environment(), { secret, name: host.name, address: `${host.name}:1` }, [
      implement(Store, { put }),
    ]);
  }

  async function client(name) {
    const environment = sim.host(name).environment();
    const { random, clock } = environment;
    const rpc = new RpcClient(environment, credentialsFor(secret, name));
    for (let n = 0; n < 30; n++) {
      const file = { host: random.pick(servers), name: `${name}-${n}`, data: random.bytes(20) };
      await rpc
        .stub(Store, `${file.host.name}:1`)
        .put({ name: file.name, data: file.data }, { timeoutMs: 50 })
        .then(
          () => acknowledged.push(file),
          (error) => reporter(environment, name)({ type: 'rpc.refused', reason: error.code }),
        );
      await sleep(clock, random.below(10));
    }
  }

  async function havoc() {
    for (let n = 0; n < 12; n++) {
      const host = sim.random.pick(servers);
      sim.random.pick([
        () => host.kill(),
        () => host.crash(),
        () => host.losePower(),
        () => sim.network.partition(host.name),
        () => sim.network.cut(host.name, 'client1'),
        () => host.disk().fail({ times: 1 }),
      ])();
      await sleep(sim.clock, sim.random.below(80));
      sim.network.heal();
      if (!host.isUp) start(host);
    }
  }

  servers.forEach(start);
  await sim.run(Promise.all([client('client1'), client('client2'), havoc()]));
  for (const host of servers) host.crash();
  const lost = acknowledged.filter(
    ({ host, name, data }) =>
      !host.disk().files().includes(name) || host.disk().contents(name).join() !== data.join(),
  );
  return { trace, acknowledged: acknowledged.length, lost: lost.map(({ name }) => name) };
}

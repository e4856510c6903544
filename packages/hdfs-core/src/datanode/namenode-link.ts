import { hasCode, HowdahError, messageOf, type Address } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { credentialsFor, RpcClient, type Target } from '@howdah/rpc';
import { uniqueName } from '../common/ids.js';
import { DatanodeProtocol } from '../protocol/datanode-protocol.js';
import { expiryMs } from '../settings.js';
import type { DataNodeContext } from './context.js';
import { writeIdentity, type Identity } from './identity.js';
import { measureSpace, NameNodeSession } from './namenode-session.js';

const FIRST_PAUSE_MS = 20;
const MAX_PAUSE_MS = 1000;

/** Keeps a DataNode registered: whenever a session breaks, it begins another. */
export class NameNodeLink {
  constructor(
    private readonly context: DataNodeContext,
    private readonly nameNode: Target,
    private identity: Identity | undefined,
  ) {}

  /** Whether the storage belongs to a namespace yet. */
  get hasIdentity(): boolean {
    return this.identity !== undefined;
  }

  /**
   * Works until `stop` is aborted.
   * @throws `INCOMPATIBLE_STORAGE` if the NameNode has another namespace, or the storage has gone.
   */
  async run(address: Address, onAccepted: () => void, stop: AbortSignal): Promise<void> {
    const { environment, secret, location, report } = this.context;
    let pauseMs = FIRST_PAUSE_MS;
    let lastReason = '';
    const accepted = (): void => {
      pauseMs = FIRST_PAUSE_MS;
      lastReason = '';
      onAccepted();
    };
    while (!stop.aborted) {
      // A connection of its own, since the last may have died without closing.
      const rpc = new RpcClient(environment, credentialsFor(secret));
      const disconnect = (): void => rpc.close();
      stop.addEventListener('abort', disconnect);
      try {
        await this.register(rpc, address, accepted);
      } catch (error) {
        if (hasCode(error, 'INCOMPATIBLE_STORAGE')) throw error;
        const reason = messageOf(error);
        if (reason !== lastReason && !stop.aborted) {
          report({ type: 'datanode.disconnected', host: location.host, reason });
        }
        lastReason = reason;
      } finally {
        stop.removeEventListener('abort', disconnect);
        disconnect();
      }
      await sleep(environment.clock, pauseMs, stop);
      pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS);
    }
  }

  private async register(rpc: RpcClient, address: Address, onAccepted: () => void): Promise<void> {
    const { context } = this;
    const { environment, storage, location, httpAddress, settings } = context;
    const nameNode = rpc.stub(DatanodeProtocol, this.nameNode);
    const options = { timeoutMs: expiryMs(settings) };
    const { namespaceId } = await nameNode.versionRequest({}, options);
    if (!this.identity) {
      const identity = { id: uniqueName('DS', environment.random), namespaceId };
      await writeIdentity(storage, identity);
      this.identity = identity;
    }
    if (this.identity.namespaceId !== namespaceId) {
      throw new HowdahError(
        'INCOMPATIBLE_STORAGE',
        `Incompatible namespaceIDs: the NameNode has ${namespaceId}, and the replicas in ` +
          `${storage.location ?? location.host} belong to ${this.identity.namespaceId}. They are ` +
          "kept. Restore the NameNode's directory, or give this DataNode an empty folder.",
      );
    }
    const node = { id: this.identity.id, address, ...location };
    const space = await measureSpace(context);
    const channel = await nameNode.register({ node, httpAddress, namespaceId, space }, options);
    await new NameNodeSession(context, channel, onAccepted).run();
  }
}

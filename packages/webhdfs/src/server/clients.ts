import type { HdfsClient } from '@howdah/hdfs-core';

const MAX_KEPT = 32;

/** One HDFS client for each recent user, so that a request need not connect to the NameNode again. */
export class Clients {
  private readonly kept = new Map<string, { readonly hdfs: HdfsClient; requests: number }>();

  constructor(private readonly connect: (user: string) => HdfsClient) {}

  /** Does `work` with a client that has the rights of `user`, and no others. */
  async as<T>(user: string, work: (hdfs: HdfsClient) => Promise<T>): Promise<T> {
    const client = this.kept.get(user) ?? { hdfs: this.connect(user), requests: 0 };
    // The map is in the order of use.
    this.kept.delete(user);
    this.kept.set(user, client);
    client.requests++;
    try {
      return await work(client.hdfs);
    } finally {
      client.requests--;
      this.trim();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.kept.values()].map(({ hdfs }) => hdfs.close()));
  }

  private trim(): void {
    for (const [user, { hdfs, requests }] of this.kept) {
      if (this.kept.size <= MAX_KEPT) return;
      if (requests > 0) continue;
      this.kept.delete(user);
      void hdfs.close();
    }
  }
}

import {
  settingTypes,
  type Setting,
  type SettingType,
  type SettingValues,
} from '@howdah/contracts';

const { boolean, integer, number, size, text } = settingTypes;
const MIB = 1024 * 1024;

const octal: SettingType<number> = {
  expected: 'an octal number such as 022',
  parse: (digits) => (/^0?[0-7]{1,3}$/.test(digits) ? parseInt(digits, 8) : undefined),
};

const groupMapping: SettingType<string> = {
  expected: 'a list such as ann=staff,labs;bob=labs',
  parse: (list) => (/^([^=;]+=[^=;]*(;|$))*$/.test(list) ? list : undefined),
};

const UNITS_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
type Unit = keyof typeof UNITS_MS;

/** A time in `unit`. As in later Hadoop, the value may name another unit, such as `3s`. */
function duration(unit: 's' | 'ms', type: SettingType<number>): SettingType<number> {
  return {
    expected: type.expected,
    parse(time) {
      const [, count, named] = /^(\d+)(ms|s|m|h|d)$/.exec(time) ?? [];
      if (!named) return type.parse(time);
      return type.parse(String((Number(count) * UNITS_MS[named as Unit]) / UNITS_MS[unit]));
    },
  };
}

function setting<T>(
  keys: Setting<T>['keys'],
  type: SettingType<T>,
  fallback: NoInfer<T>,
  description: string,
): Setting<T> {
  return { keys, type, default: fallback, description };
}

/**
 * Every configuration key that HDFS reads, with its type and its default.
 * @see [Configuration](manual:configuration#hdfs)
 */
export const hdfsSettings = {
  blockSizeBytes: setting(
    ['dfs.block.size', 'dfs.blocksize'],
    size(1),
    64 * MIB,
    'The size of the blocks of a new file.',
  ),
  replication: setting(
    ['dfs.replication'],
    integer(1),
    3,
    'How many replicas each block of a new file should have.',
  ),
  minReplication: setting(
    ['dfs.replication.min', 'dfs.namenode.replication.min'],
    integer(1),
    1,
    'How many replicas must be on disk before a write succeeds.',
  ),
  maxReplication: setting(
    ['dfs.replication.max'],
    integer(1),
    512,
    'The most replicas that a file may ask for.',
  ),
  chunkBytes: setting(
    ['io.bytes.per.checksum', 'dfs.bytes-per-checksum'],
    size(1, MIB),
    512,
    'How many bytes of a new file each checksum covers.',
  ),
  packetBytes: setting(
    ['dfs.write.packet.size', 'dfs.client-write-packet-size'],
    size(1, MIB),
    64 * 1024,
    'The size of the packets in a write pipeline.',
  ),
  prefetchBytes: setting(
    ['dfs.read.prefetch.size', 'dfs.client.read.prefetch.size'],
    size(1),
    640 * MIB,
    'How much of a file a reader locates with one call to the NameNode.',
  ),
  socketTimeoutMs: setting(
    ['dfs.socket.timeout', 'dfs.client.socket-timeout'],
    integer(1, 2 ** 30),
    60_000,
    'How many milliseconds to wait for an answer, a packet or an ack.',
  ),
  retryLimitMs: setting(
    ['dfs.client.namenode.patience.ms'],
    integer(0),
    120_000,
    'How many milliseconds a client keeps trying while the NameNode is unreachable or starting.',
  ),
  heartbeatSeconds: setting(
    ['dfs.heartbeat.interval'],
    duration('s', number(0.001, 86_400)),
    1,
    "Seconds between a DataNode's heartbeats.",
  ),
  recheckMs: setting(
    ['heartbeat.recheck.interval', 'dfs.namenode.heartbeat.recheck-interval'],
    integer(1, 86_400_000),
    2500,
    'A DataNode is dead after twice this many milliseconds plus ten heartbeats of silence.',
  ),
  reservedBytes: setting(
    ['dfs.datanode.du.reserved'],
    size(0),
    0,
    'Free space that a DataNode does not offer to HDFS.',
  ),
  safeModeThreshold: setting(
    ['dfs.safemode.threshold.pct', 'dfs.namenode.safemode.threshold-pct'],
    number(0, 1),
    0.999,
    'The share of blocks that must be reported before the NameNode leaves safe mode.',
  ),
  safeModeExtensionMs: setting(
    ['dfs.safemode.extension', 'dfs.namenode.safemode.extension'],
    duration('ms', integer(0)),
    0,
    'How many milliseconds safe mode lasts once its threshold is met.',
  ),
  checkpointSeconds: setting(
    ['fs.checkpoint.period', 'dfs.namenode.checkpoint.period'],
    duration('s', integer(1)),
    3600,
    'Seconds between checkpoints.',
  ),
  checkpointBytes: setting(
    ['fs.checkpoint.size', 'dfs.namenode.checkpoint.size'],
    size(1),
    64 * MIB,
    'The size of the edit log at which a checkpoint is made early.',
  ),
  checkpointPollSeconds: setting(
    ['dfs.namenode.checkpoint.check.period'],
    duration('s', integer(1, 86_400)),
    60,
    "Seconds between the SecondaryNameNode's checks of the edit log's size.",
  ),
  copyRetrySeconds: setting(
    [
      'dfs.replication.interval',
      'dfs.namenode.replication.interval',
      'dfs.namenode.redundancy.interval.seconds',
    ],
    duration('s', number(0.001, 86_400)),
    3,
    'Seconds before a copy that failed, or found no room, is tried again.',
  ),
  copyTimeoutSeconds: setting(
    [
      'dfs.replication.pending.timeout.sec',
      'dfs.namenode.replication.pending.timeout-sec',
      'dfs.namenode.reconstruction.pending.timeout-sec',
    ],
    integer(1),
    300,
    'Seconds after which the NameNode gives up on a copy that it requested.',
  ),
  maxCopies: setting(
    ['dfs.max-repl-streams', 'dfs.namenode.replication.max-streams'],
    integer(1),
    4,
    'How many replicas one DataNode fetches at a time.',
  ),
  deletionsPerCommand: setting(
    ['dfs.block.invalidate.limit'],
    integer(1, 100_000),
    100,
    'How many replicas one command tells a DataNode to delete.',
  ),
  scanBytesPerSecond: setting(
    ['dfs.block.scanner.volume.bytes.per.second'],
    size(0),
    128 * MIB,
    "How fast a DataNode's block scanner reads; 0 turns it off.",
  ),
  scanPeriodHours: setting(
    ['dfs.datanode.scan.period.hours'],
    number(0.01),
    504,
    'The most hours that the block scanner of an idle DataNode waits between rounds.',
  ),
  balancerBytesPerSecond: setting(
    ['dfs.balance.bandwidthPerSec', 'dfs.datanode.balance.bandwidthPerSec'],
    size(1),
    100 * MIB,
    'How fast the balancer moves replicas.',
  ),
  trashMinutes: setting(
    ['fs.trash.interval'],
    number(0, 500_000),
    0,
    'Minutes that removed files stay in the trash; 0 turns it off.',
  ),
  listLimit: setting(
    ['dfs.ls.limit'],
    integer(1),
    1000,
    'The most entries in a page of a listing.',
  ),
  umask: setting(
    ['dfs.umaskmode', 'fs.permissions.umask-mode'],
    octal,
    0o022,
    'The permission bits that are cleared on new files and directories.',
  ),
  checksPermissions: setting(
    ['dfs.permissions', 'dfs.permissions.enabled'],
    boolean,
    true,
    'Whether permissions to read, write and enter are enforced.',
  ),
  supergroup: setting(
    ['dfs.permissions.supergroup', 'dfs.permissions.superusergroup'],
    text,
    'supergroup',
    "The group whose members pass every check, as the cluster's owner does.",
  ),
  groups: setting(
    ['hadoop.user.group.static.mapping.overrides'],
    groupMapping,
    '',
    "Each user's groups, as in ann=staff,labs;bob=labs.",
  ),
};

/** The values of {@link hdfsSettings}. */
export type HdfsSettings = SettingValues<typeof hdfsSettings>;

/** How long a silent DataNode has before it counts as dead. The formula is Hadoop's. */
export function expiryMs({ recheckMs, heartbeatSeconds }: HdfsSettings): number {
  return 2 * recheckMs + 10 * heartbeatSeconds * 1000;
}

/** After this long without renewal, another writer may take a file over. */
export const SOFT_LEASE_MS = 60_000;

/** After this long without renewal, the NameNode closes a file by itself, or deletes a draft. */
export const HARD_LEASE_MS = 3_600_000;

import { readSettings, type Configuration, type Setting } from '@howdah/contracts';
import { hdfsSettings } from '@howdah/hdfs-core';

/** What a client asks for in new files and folders, unless a call says otherwise. */
export interface CreateDefaults {
  readonly replication?: number;
  readonly blockSizeBytes?: number;
  /** Permission bits, such as `0o644`. */
  readonly fileMode?: number;
  readonly folderMode?: number;
}

/** What `conf` sets. Howdah's own defaults are not sent, since the other cluster has its own. */
export function defaultsOf(conf: Configuration): CreateDefaults {
  const ifSet = (setting: Setting<number>): number | undefined =>
    setting.keys.some((key) => key in conf) ? readSettings({ setting }, conf).setting : undefined;
  const umask = ifSet(hdfsSettings.umask);
  return {
    replication: ifSet(hdfsSettings.replication),
    blockSizeBytes: ifSet(hdfsSettings.blockSizeBytes),
    ...(umask !== undefined && { fileMode: 0o666 & ~umask, folderMode: 0o777 & ~umask }),
  };
}

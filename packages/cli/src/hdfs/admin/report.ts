import type { ClusterReport, DataNodeReport, ServiceState } from '@howdah/hdfs-core';
import { localTime, longSize, percentOf } from '../formats.js';

const SERVICE: Readonly<Record<ServiceState, string>> = {
  'in-service': 'Normal',
  decommissioning: 'Decommission in progress',
  decommissioned: 'Decommissioned',
};

const size = (bytes: number): string => `${bytes} (${longSize(bytes)})`;
const share = (part: number, whole: number): string =>
  `${Number(percentOf(part, whole).toFixed(2))}%`;

/** The lines of `dfsadmin -report`: the cluster, the live DataNodes, and then the dead ones. */
export function reportLines(report: ClusterReport): string[] {
  const { capacityBytes, usedBytes, freeBytes, safeMode } = report;
  const nodes = report.dataNodes.toSorted((a, b) =>
    a.host.localeCompare(b.host, 'en', { numeric: true }),
  );
  const live = nodes.filter(({ isAlive }) => isAlive);
  const dead = nodes.filter(({ isAlive }) => !isAlive);
  return [
    ...(safeMode.isOn ? ['Safe mode is ON', safeMode.reason] : []),
    `Configured Capacity: ${size(capacityBytes)}`,
    `Present Capacity: ${size(usedBytes + freeBytes)}`,
    `DFS Remaining: ${size(freeBytes)}`,
    `DFS Used: ${size(usedBytes)}`,
    `DFS Used%: ${share(usedBytes, usedBytes + freeBytes)}`,
    `Under replicated blocks: ${report.underReplicatedBlocks}`,
    `Blocks with corrupt replicas: ${report.blocksWithCorruptReplicas}`,
    `Missing blocks: ${report.missingBlocks}`,
    '',
    '-'.repeat(49),
    `Datanodes available: ${live.length} (${nodes.length} total, ${dead.length} dead)`,
    ...[...live, ...dead].flatMap(nodeLines),
  ];
}

function nodeLines(node: DataNodeReport): string[] {
  const { capacityBytes, usedBytes, freeBytes } = node;
  return [
    '',
    `Name: ${node.address} (${node.host})`,
    `Rack: ${node.rack}`,
    `Decommission Status : ${SERVICE[node.service]}`,
    `Configured Capacity: ${size(capacityBytes)}`,
    `DFS Used: ${size(usedBytes)}`,
    `Non DFS Used: ${size(Math.max(0, capacityBytes - usedBytes - freeBytes))}`,
    `DFS Remaining: ${size(freeBytes)}`,
    `DFS Used%: ${share(usedBytes, capacityBytes)}`,
    `DFS Remaining%: ${share(freeBytes, capacityBytes)}`,
    `Last contact: ${localTime(node.lastContactMs)}`,
    ...(node.absence ? [`Out of use: ${node.absence}`] : []),
  ];
}

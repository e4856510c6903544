import { blockName, type DataNodeRef, type FsckEntry, type FsckSummary } from '@howdah/hdfs-core';
import { percentOf } from '../formats.js';

const STARS = `  ${'*'.repeat(32)}`;

/** How the line of a file begins under `-files`. */
export function fileLine({ path, sizeBytes, blocks, isOpen }: FsckEntry): string {
  return `${path} ${sizeBytes} bytes, ${blocks.length} block(s)${isOpen ? ', OPENFORWRITE' : ''}: `;
}

/** What is wrong with a file's blocks. */
export function problemLines({ blocks, replication }: FsckEntry): string[] {
  const lines = blocks.flatMap((block) => {
    const name = blockName(block);
    const found = `Target Replicas is ${replication} but found ${block.liveReplicas} replica(s).`;
    const advice = 'Block should be additionally replicated on 1 more rack(s).';
    const messages = {
      corrupt: `CORRUPT block ${name}`,
      'under-replicated': ` Under replicated ${name}. ${found}`,
      'mis-replicated': ` Replica placement policy is violated for ${name}. ${advice}`,
      missing: undefined,
      'over-replicated': undefined,
    };
    return block.problems.flatMap((problem) => messages[problem] ?? []);
  });
  const missing = blocks.filter(({ problems }) => problems.includes('missing'));
  const missingBytes = missing.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  if (missing.length > 0)
    lines.push(`MISSING ${missing.length} blocks of total size ${missingBytes} B`);
  return lines;
}

/** The lines of `-blocks`, with as much `detail` on each replica as was asked for. */
export function blockLines({ blocks }: FsckEntry, detail?: 'locations' | 'racks'): string[] {
  const nameOf = ({ rack, host }: DataNodeRef): string =>
    detail === 'racks' ? `${rack}/${host}` : host;
  return blocks.map((block, index) => {
    const { replicas, corruptReplicas, sizeBytes } = block;
    const head = `${index}. ${blockName(block)} len=${sizeBytes}`;
    if (replicas.length === 0) return `${head} ${corruptReplicas > 0 ? 'CORRUPT!' : 'MISSING!'}`;
    const where = detail ? ` [${replicas.map(nameOf).join(', ')}]` : '';
    return `${head} repl=${replicas.length}${where}`;
  });
}

/** The totals, from `Status:` to the number of racks. */
export function summaryLines(summary: FsckSummary): string[] {
  const { blocks, problems, sizeBytes, replicas, missingReplicas, openFiles } = summary;
  const decimal = (value: number): string => value.toFixed(2).replace(/0$/, '');
  const share = (count: number, whole = blocks): string =>
    `${count} (${decimal(percentOf(count, whole))} %)`;
  const ifOpen = (note: string): string => (openFiles > 0 ? ` (${note})` : '');
  const average = blocks > 0 ? ` (avg. block size ${Math.floor(sizeBytes / blocks)} B)` : '';
  const damage = [
    STARS,
    `  CORRUPT FILES:\t${summary.damagedFiles}`,
    `  MISSING BLOCKS:\t${problems.missing}`,
    `  MISSING SIZE:\t\t${summary.damagedBytes} B`,
    `  CORRUPT BLOCKS: \t${problems.corrupt}`,
    STARS,
  ];
  return [
    `Status: ${summary.isHealthy ? 'HEALTHY' : 'CORRUPT'}`,
    ` Total size:\t${sizeBytes} B${ifOpen(`Total open files size: ${summary.openBytes} B`)}`,
    ` Total dirs:\t${summary.directories}`,
    ` Total files:\t${summary.files}${ifOpen(`Files currently being written: ${openFiles}`)}`,
    ` Total blocks (validated):\t${blocks}${average}`,
    ...(summary.isHealthy ? [] : damage),
    ` Minimally replicated blocks:\t${share(summary.minimallyReplicatedBlocks)}`,
    ` Over-replicated blocks:\t${share(problems['over-replicated'])}`,
    ` Under-replicated blocks:\t${share(problems['under-replicated'])}`,
    ` Mis-replicated blocks:\t\t${share(problems['mis-replicated'])}`,
    ` Default replication factor:\t${summary.defaultReplication}`,
    ` Average block replication:\t${decimal(blocks === 0 ? 0 : replicas / blocks)}`,
    ` Corrupt blocks:\t\t${problems.corrupt}`,
    ` Missing replicas:\t\t${share(missingReplicas, replicas + missingReplicas)}`,
    ` Number of data-nodes:\t\t${summary.dataNodes}`,
    ` Number of racks:\t\t${summary.racks}`,
  ];
}

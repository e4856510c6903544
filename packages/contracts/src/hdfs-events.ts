/** What the NameNode, the DataNodes and their clients report. */
export type HdfsEvent = {
  readonly type: 'datanode.registered';
  readonly host: string;
  readonly rack: string;
};

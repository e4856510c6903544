import { isHowdahError, messageOf, type ErrorCode } from '@howdah/contracts';

/** The JSON of a refusal. */
export interface RemoteExceptionBody {
  /** Hadoop's client rebuilds the class. The others look at its short name, or at the message. */
  readonly RemoteException: { exception: string; javaClassName: string; message: string };
}

const HADOOP = 'org.apache.hadoop';

/** The status and the Java class of each error that has its own. The rest are `IOException`s. */
const EXCEPTIONS: readonly (readonly [ErrorCode, number, string])[] = [
  ['NOT_FOUND', 404, 'java.io.FileNotFoundException'],
  ['INVALID_ARGUMENT', 400, 'java.lang.IllegalArgumentException'],
  ['UNSUPPORTED', 400, 'java.lang.UnsupportedOperationException'],
  // Not 401, whose body Hadoop's client throws away.
  ['UNAUTHENTICATED', 403, 'java.lang.SecurityException'],
  ['PERMISSION_DENIED', 403, `${HADOOP}.security.AccessControlException`],
  ['ALREADY_EXISTS', 403, `${HADOOP}.fs.FileAlreadyExistsException`],
  ['NOT_A_DIRECTORY', 403, `${HADOOP}.fs.ParentNotDirectoryException`],
  ['DIRECTORY_NOT_EMPTY', 403, `${HADOOP}.fs.PathIsNotEmptyDirectoryException`],
  ['ALREADY_BEING_CREATED', 403, `${HADOOP}.hdfs.protocol.AlreadyBeingCreatedException`],
  ['NAME_QUOTA_EXCEEDED', 403, `${HADOOP}.hdfs.protocol.NSQuotaExceededException`],
  ['SPACE_QUOTA_EXCEEDED', 403, `${HADOOP}.hdfs.protocol.DSQuotaExceededException`],
  ['SAFE_MODE', 403, `${HADOOP}.hdfs.server.namenode.SafeModeException`],
  ['LEASE_EXPIRED', 403, `${HADOOP}.hdfs.server.namenode.LeaseExpiredException`],
  ['BLOCK_UNAVAILABLE', 403, `${HADOOP}.hdfs.BlockMissingException`],
  ['CORRUPT_DATA', 403, `${HADOOP}.fs.ChecksumException`],
  ['INTERNAL', 500, 'java.lang.RuntimeException'],
];

/** How WebHDFS reports `error`. */
export function remoteException(error: unknown): { status: number; body: RemoteExceptionBody } {
  const code = isHowdahError(error) ? error.code : 'INTERNAL';
  const [, status = 403, javaClassName = 'java.io.IOException'] =
    EXCEPTIONS.find(([known]) => known === code) ?? [];
  const exception = javaClassName.slice(javaClassName.lastIndexOf('.') + 1);
  const message = messageOf(error);
  return { status, body: { RemoteException: { exception, javaClassName, message } } };
}

/**
 * The code for a Java class's short name. Another cluster's safe mode is an `IO_ERROR`, as a
 * timeout is, since a JobTracker retries after `SAFE_MODE` for as long as that lasts.
 */
export function codeOfException(exception: string): ErrorCode {
  if (exception === 'InvalidToken') return 'UNAUTHENTICATED';
  if (exception === 'InvalidPathException') return 'INVALID_ARGUMENT';
  const [code] = EXCEPTIONS.find(([, , name]) => name.endsWith(`.${exception}`)) ?? [];
  return code === undefined || code === 'SAFE_MODE' || code === 'INTERNAL' ? 'IO_ERROR' : code;
}

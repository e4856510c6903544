import { hdfsFixture } from '@howdah/conformance';
import { wrap } from './wrap.js';

/** The factory of an HDFS fixture, whose file system has the members that `change` gives. */
export const hdfsWith = (change) => async () => {
  const fixture = await hdfsFixture();
  const { fileSystem } = fixture;
  return { ...fixture, fileSystem: wrap(fileSystem, change(fileSystem, fixture)) };
};

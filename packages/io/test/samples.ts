/* Small files in the formats that Howdah reads but cannot write. */
const bytes = (base64) => Buffer.from(base64, 'base64');

/** `one\ntwo\n`, from the bzip2 program. */
export const BZIP2 = bytes('QlpoOTFBWSZTWacUK3cAAALBgAAQAgGEgCAAIYAMAjj1G4u5IpwoSFOKFbuA');
/** 20,000,000 zeros, from the bzip2 program. */
export const BZIP2_ZEROS = bytes(
  'QlpoOTFBWSZTWb/Kr8QAmS/CAMAAAAgACCAAMMwFKaaqkRRsAoijxdyRThQkL/Kr8QA=',
);
/** `to be or not to be\n` 1,000 times, from Hadoop, which randomised it. */
export const BZIP2_RANDOMISED = bytes(
  'QlpoOTFBWSZTWZ+pXMWAI8pRgAAQYAAeAZ4AMAFbKKiAaABNSpNAZApKkNMg5UK50EOkJdYSNolW0ibVBsBX2k/ZEtqbSGy2pCudoK84VJ0Id4oTahc16ee6ivmNqJNog2i2gLZFNkiugHeS2QRsSNlKbRUva8IVc6jZElwil8yqRs2JKcSUvGRQ+1Id4JTVBtKROLttgQxENZmOHHD+LuSKcKEhP1K5ig==',
);
/** `one\ntwo\n` four times, from Hadoop. */
export const SNAPPY = bytes('AAAAIAAAAA0gHG9uZQp0d28KXggA');
/** A SequenceFile from Hadoop, in Snappy blocks: `a` with 1 and `é` with -2. */
export const SEQUENCE_FILE = bytes(
  'U0VRBhlvcmcuYXBhY2hlLmhhZG9vcC5pby5UZXh0IW9yZy5hcGFjaGUuaGFkb29wLmlvLkxvbmdXcml0YWJsZQEBKW9yZy5hcGFjaGUuaGFkb29wLmlvLmNvbXByZXNzLlNuYXBweUNvZGVjAAAAAMjvHqfLAt3sXdjXla0rFw//////yO8ep8sC3exd2NeVrSsXDwIMAAAAAgAAAAQCBAIDDwAAAAUAAAAHBRABYQLDqQwAAAACAAAABAIECAgaAAAAEAAAABIQPAAAAAAAAAAB//////////4=',
);

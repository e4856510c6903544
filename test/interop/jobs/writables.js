import { defineJob, writables } from 'howdah';

const PARSERS = {
  int: Number,
  long: BigInt,
  vint: Number,
  vlong: BigInt,
  float: Number,
  double: Number,
  boolean: (text) => text === 'true',
  bytes: (text) => Buffer.from(text, 'hex'),
  text: String,
};

/** The same job as peer/java/Writables.java: each line becomes a key and a value of one type. */
export function jobFor(type) {
  const [parse, codec] = [PARSERS[type], writables[type]];
  return defineJob({
    codecs: { mapOutputKey: codec, mapOutputValue: codec, outputKey: codec, outputValue: codec },
    map: (_offset, line) => [[parse(line), parse(line)]],
    *reduce(key, values) {
      for (const value of values) yield [key, value];
    },
  });
}

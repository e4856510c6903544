import java.io.IOException;
import java.util.HexFormat;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * Reads each line as the Writable that {@code -D peer.writable} names, and emits it as both key and
 * value. The output shows how that class is hashed, ordered and printed.
 */
public class Writables extends Mapper<Object, Text, Writable, Writable> {
  static void configure(Job job) {
    Class<?> type = parse(job, "00").getClass();
    job.setMapperClass(Writables.class);
    job.setOutputKeyClass(type);
    job.setOutputValueClass(type);
  }

  @Override
  protected void map(Object offset, Text line, Context out)
      throws IOException, InterruptedException {
    Writable parsed = parse(out, line.toString());
    out.write(parsed, parsed);
  }

  private static Writable parse(JobContext job, String text) {
    String type = job.getConfiguration().get("peer.writable");
    return switch (type) {
      case "int" -> new IntWritable(Integer.parseInt(text));
      case "long" -> new LongWritable(Long.parseLong(text));
      case "vint" -> new VIntWritable(Integer.parseInt(text));
      case "vlong" -> new VLongWritable(Long.parseLong(text));
      case "float" -> new FloatWritable((float) Double.parseDouble(text));
      case "double" -> new DoubleWritable(Double.parseDouble(text));
      case "boolean" -> new BooleanWritable(Boolean.parseBoolean(text));
      case "bytes" -> new BytesWritable(HexFormat.of().parseHex(text));
      case "text" -> new Text(text);
      default -> throw new IllegalArgumentException("There is no Writable " + type);
    };
  }
}

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** For each word, how often each other word follows it within two, as {@code next=2 other=1}. */
public class Stripes {
  static void configure(Job job) {
    job.setMapperClass(Neighbours.class);
    job.setCombinerClass(Merge.class);
    job.setReducerClass(Print.class);
    job.setOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Stripe.class);
    job.setOutputValueClass(Text.class);
  }

  static class Neighbours extends Mapper<Object, Text, Text, Stripe> {
    private final Text word = new Text();
    private final Stripe stripe = new Stripe();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      StringTokenizer tokens = new StringTokenizer(line.toString());
      String[] words = new String[tokens.countTokens()];
      for (int i = 0; i < words.length; i++) words[i] = tokens.nextToken();
      for (int i = 0; i < words.length - 1; i++) {
        stripe.counts.clear();
        for (int next = i + 1; next < words.length && next <= i + 2; next++) {
          stripe.add(words[next], 1);
        }
        word.set(words[i]);
        out.write(word, stripe);
      }
    }
  }

  static class Merge extends Reducer<Text, Stripe, Text, Stripe> {
    @Override
    protected void reduce(Text word, Iterable<Stripe> stripes, Context out)
        throws IOException, InterruptedException {
      out.write(word, Stripe.sum(stripes));
    }
  }

  static class Print extends Reducer<Text, Stripe, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<Stripe> stripes, Context out)
        throws IOException, InterruptedException {
      StringJoiner entries = new StringJoiner(" ");
      Stripe.sum(stripes).counts.forEach((next, count) -> entries.add(next + "=" + count));
      out.write(word, new Text(entries.toString()));
    }
  }

  /** Hadoop's own {@code MapWritable} would make this job more than twice as slow. */
  static class Stripe implements Writable {
    private Map<String, Integer> counts = new HashMap<>();

    static Stripe sum(Iterable<Stripe> stripes) {
      Stripe total = new Stripe();
      for (Stripe stripe : stripes) stripe.counts.forEach(total::add);
      return total;
    }

    void add(String word, int count) {
      counts.merge(word, count, Integer::sum);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeVInt(out, counts.size());
      for (Map.Entry<String, Integer> entry : counts.entrySet()) {
        out.writeUTF(entry.getKey());
        WritableUtils.writeVInt(out, entry.getValue());
      }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      // Clearing a table that was once large would take as long as filling it.
      counts = new HashMap<>();
      for (int left = WritableUtils.readVInt(in); left > 0; left--) {
        counts.put(in.readUTF(), WritableUtils.readVInt(in));
      }
    }
  }
}

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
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
    job.setMapOutputValueClass(MapWritable.class);
    job.setOutputValueClass(Text.class);
  }

  static class Neighbours extends Mapper<Object, Text, Text, MapWritable> {
    private final Text word = new Text();
    private final MapWritable stripe = new MapWritable();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      StringTokenizer tokens = new StringTokenizer(line.toString());
      String[] words = new String[tokens.countTokens()];
      for (int i = 0; i < words.length; i++) words[i] = tokens.nextToken();
      for (int i = 0; i < words.length - 1; i++) {
        stripe.clear();
        for (int next = i + 1; next < words.length && next <= i + 2; next++) {
          add(stripe, new Text(words[next]), 1);
        }
        word.set(words[i]);
        out.write(word, stripe);
      }
    }
  }

  static class Merge extends Reducer<Text, MapWritable, Text, MapWritable> {
    @Override
    protected void reduce(Text word, Iterable<MapWritable> stripes, Context out)
        throws IOException, InterruptedException {
      MapWritable total = new MapWritable();
      addAll(total, stripes);
      out.write(word, total);
    }
  }

  static class Print extends Reducer<Text, MapWritable, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<MapWritable> stripes, Context out)
        throws IOException, InterruptedException {
      Map<Writable, Writable> total = new HashMap<>();
      addAll(total, stripes);
      StringJoiner entries = new StringJoiner(" ");
      total.forEach((next, count) -> entries.add(next + "=" + count));
      out.write(word, new Text(entries.toString()));
    }
  }

  private static void addAll(Map<Writable, Writable> total, Iterable<MapWritable> stripes) {
    for (MapWritable stripe : stripes) {
      stripe.forEach((next, count) -> add(total, next, ((IntWritable) count).get()));
    }
  }

  private static void add(Map<Writable, Writable> stripe, Writable word, int count) {
    IntWritable sum = (IntWritable) stripe.get(word);
    if (sum == null) stripe.put(word, new IntWritable(count));
    else sum.set(sum.get() + count);
  }
}

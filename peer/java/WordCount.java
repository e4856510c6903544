import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Counts words, which end at a space, tab, CR, LF or form feed. It has a combiner. */
public class WordCount extends Mapper<Object, Text, Text, LongWritable> {
  private final Text word = new Text();
  private final LongWritable one = new LongWritable(1);

  static void configure(Job job) {
    job.setMapperClass(WordCount.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  @Override
  protected void map(Object offset, Text line, Context out)
      throws IOException, InterruptedException {
    StringTokenizer words = new StringTokenizer(line.toString());
    while (words.hasMoreTokens()) {
      word.set(words.nextToken());
      out.write(word, one);
    }
  }
}

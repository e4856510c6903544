import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Counts words, which end at a space, tab, CR, LF or form feed. */
public class WordCount extends Mapper<Object, Text, Text, LongWritable> {
  private final Text word = new Text();
  private final LongWritable one = new LongWritable(1);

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

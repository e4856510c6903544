import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Counts each word with each of the next two on its line. A key is the two words and a tab. */
public class Pairs extends Mapper<Object, Text, Text, LongWritable> {
  private final Text pair = new Text();
  private final LongWritable one = new LongWritable(1);

  @Override
  protected void map(Object offset, Text line, Context out)
      throws IOException, InterruptedException {
    StringTokenizer tokens = new StringTokenizer(line.toString());
    String[] words = new String[tokens.countTokens()];
    for (int i = 0; i < words.length; i++) words[i] = tokens.nextToken();
    for (int i = 0; i < words.length; i++) {
      for (int next = i + 1; next < words.length && next <= i + 2; next++) {
        pair.set(words[i] + "\t" + words[next]);
        out.write(pair, one);
      }
    }
  }
}

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * One round of PageRank. A line is a page, its links and its rank, with tabs between them. The first
 * round's lines have no rank, which is then 1.
 */
public class PageRank {
  private static final double DAMPING = 0.85;
  /** Starts a message that holds a page's links, and not a share of rank. */
  private static final String LINKS = ">";

  static void configure(Job job) {
    job.setMapperClass(Spread.class);
    job.setReducerClass(Gather.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  static class Spread extends Mapper<Object, Text, Text, Text> {
    private final Text page = new Text();
    private final Text message = new Text();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      String[] links = fields[1].split(" ");
      double rank = fields.length > 2 ? Double.parseDouble(fields[2]) : 1;
      page.set(fields[0]);
      message.set(LINKS + fields[1]);
      out.write(page, message);
      message.set(Double.toString(rank / links.length));
      for (String link : links) {
        page.set(link);
        out.write(page, message);
      }
    }
  }

  static class Gather extends Reducer<Text, Text, Text, Text> {
    private final Text state = new Text();

    @Override
    protected void reduce(Text page, Iterable<Text> messages, Context out)
        throws IOException, InterruptedException {
      double received = 0;
      String links = "";
      for (Text message : messages) {
        String text = message.toString();
        if (text.startsWith(LINKS)) links = text.substring(LINKS.length());
        else received += Double.parseDouble(text);
      }
      state.set(links + "\t" + (1 - DAMPING + DAMPING * received));
      out.write(page, state);
    }
  }
}

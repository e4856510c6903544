import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/** A reduce-side join: each sale, with its customer's name. A value's first letter is its side. */
public class SalesJoin {
  static void configure(Job job, Path customers, Path sales) {
    MultipleInputs.addInputPath(job, customers, TextInputFormat.class, Customers.class);
    MultipleInputs.addInputPath(job, sales, TextInputFormat.class, Sales.class);
    job.setReducerClass(Match.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  /** Reads {@code id,name,city,since}. */
  static class Customers extends Mapper<LongWritable, Text, Text, Text> {
    private final Text id = new Text();
    private final Text row = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context out)
        throws IOException, InterruptedException {
      if (offset.get() == 0) return; // The header.
      String[] fields = line.toString().split(",");
      id.set(fields[0]);
      row.set("C" + fields[1]);
      out.write(id, row);
    }
  }

  /** Reads {@code id,date,customer,city,amount}. */
  static class Sales extends Mapper<LongWritable, Text, Text, Text> {
    private final Text id = new Text();
    private final Text row = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context out)
        throws IOException, InterruptedException {
      if (offset.get() == 0) return; // The header.
      String[] fields = line.toString().split(",");
      id.set(fields[2]);
      row.set("S" + fields[1] + "," + fields[4]);
      out.write(id, row);
    }
  }

  static class Match extends Reducer<Text, Text, Text, Text> {
    private final Text joined = new Text();

    @Override
    protected void reduce(Text id, Iterable<Text> rows, Context out)
        throws IOException, InterruptedException {
      String name = null;
      List<String> sales = new ArrayList<>();
      for (Text row : rows) {
        String text = row.toString();
        if (text.charAt(0) == 'C') name = text.substring(1);
        else sales.add(text.substring(1));
      }
      if (name == null) return;
      for (String sale : sales) {
        joined.set(name + "," + sale);
        out.write(id, joined);
      }
    }
  }
}

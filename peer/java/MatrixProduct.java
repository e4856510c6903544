import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The product of two square matrices in one round. */
public class MatrixProduct {
  static void configure(Job job) {
    job.setMapperClass(Spread.class);
    job.setReducerClass(Multiply.class);
    job.setOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  /** Reads {@code matrix,size,row,column,value}, and sends it to each cell that needs it. */
  static class Spread extends Mapper<Object, Text, Text, Text> {
    private final Text cell = new Text();
    private final Text factor = new Text();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      boolean isLeft = fields[0].equals("A");
      int size = Integer.parseInt(fields[1]);
      factor.set(fields[0] + "," + fields[isLeft ? 3 : 2] + "," + fields[4]);
      for (int other = 0; other < size; other++) {
        cell.set(isLeft ? fields[2] + "," + other : other + "," + fields[3]);
        out.write(cell, factor);
      }
    }
  }

  static class Multiply extends Reducer<Text, Text, Text, LongWritable> {
    @Override
    protected void reduce(Text cell, Iterable<Text> factors, Context out)
        throws IOException, InterruptedException {
      Map<String, Long> products = new HashMap<>();
      for (Text factor : factors) {
        String[] fields = factor.toString().split(",");
        products.merge(fields[1], Long.parseLong(fields[2]), (a, b) -> a * b);
      }
      out.write(cell, new LongWritable(products.values().stream().reduce(0L, Long::sum)));
    }
  }
}

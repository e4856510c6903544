import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The product of two square matrices in one round. A key holds a cell's row and its column. */
public class MatrixProduct {
  private static final int MAX_SIZE = 1000;

  static void configure(Job job) {
    job.setMapperClass(Spread.class);
    job.setReducerClass(Multiply.class);
    job.setMapOutputKeyClass(LongWritable.class);
    job.setMapOutputValueClass(Factor.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  /** Reads {@code matrix,size,row,column,value}, and sends it to each cell that needs it. */
  static class Spread extends Mapper<Object, Text, LongWritable, Factor> {
    private final LongWritable cell = new LongWritable();
    private final Factor factor = new Factor();

    @Override
    protected void map(Object offset, Text line, Context out)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      int size = Integer.parseInt(fields[1]);
      int row = Integer.parseInt(fields[2]);
      int column = Integer.parseInt(fields[3]);
      factor.isLeft = fields[0].equals("A");
      factor.index = factor.isLeft ? column : row;
      factor.value = Long.parseLong(fields[4]);
      for (int other = 0; other < size; other++) {
        cell.set(factor.isLeft ? row * MAX_SIZE + other : other * MAX_SIZE + column);
        out.write(cell, factor);
      }
    }
  }

  static class Multiply extends Reducer<LongWritable, Factor, Text, LongWritable> {
    private final long[] left = new long[MAX_SIZE];
    private final long[] right = new long[MAX_SIZE];

    @Override
    protected void reduce(LongWritable cell, Iterable<Factor> factors, Context out)
        throws IOException, InterruptedException {
      for (Factor factor : factors) (factor.isLeft ? left : right)[factor.index] = factor.value;
      long sum = 0;
      for (int index = 0; index < MAX_SIZE; index++) sum += left[index] * right[index];
      Text name = new Text(cell.get() / MAX_SIZE + "," + cell.get() % MAX_SIZE);
      out.write(name, new LongWritable(sum));
    }
  }

  static class Factor implements Writable {
    private boolean isLeft;
    private int index;
    private long value;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeBoolean(isLeft);
      out.writeInt(index);
      out.writeLong(value);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      isLeft = in.readBoolean();
      index = in.readInt();
      value = in.readLong();
    }
  }
}

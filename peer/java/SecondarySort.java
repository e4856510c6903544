import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** Each customer's latest day, and their total. The keys are sorted so that the latest is first. */
public class SecondarySort {
  static void configure(Job job) {
    job.setMapperClass(Sales.class);
    job.setPartitionerClass(ByCustomer.class);
    job.setGroupingComparatorClass(SameCustomer.class);
    job.setReducerClass(Latest.class);
    job.setMapOutputKeyClass(CustomerDay.class);
    job.setMapOutputValueClass(LongWritable.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  /** Reads {@code id,date,customer,city,amount}. */
  static class Sales extends Mapper<LongWritable, Text, CustomerDay, LongWritable> {
    private final CustomerDay key = new CustomerDay();
    private final LongWritable cents = new LongWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context out)
        throws IOException, InterruptedException {
      if (offset.get() == 0) return; // The header.
      String[] fields = line.toString().split(",");
      key.customer.set(fields[2]);
      key.date.set(fields[1]);
      cents.set(Math.round(Double.parseDouble(fields[4]) * 100));
      out.write(key, cents);
    }
  }

  static class Latest extends Reducer<CustomerDay, LongWritable, Text, Text> {
    @Override
    protected void reduce(CustomerDay key, Iterable<LongWritable> amounts, Context out)
        throws IOException, InterruptedException {
      // Hadoop changes the key as the values go by.
      String latest = key.date.toString();
      long total = 0;
      for (LongWritable amount : amounts) total += amount.get();
      out.write(key.customer, new Text(latest + "," + total));
    }
  }

  static class ByCustomer extends Partitioner<CustomerDay, LongWritable> {
    @Override
    public int getPartition(CustomerDay key, LongWritable value, int reducers) {
      return (key.customer.hashCode() & Integer.MAX_VALUE) % reducers;
    }
  }

  static class SameCustomer extends WritableComparator {
    SameCustomer() {
      super(CustomerDay.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((CustomerDay) a).customer.compareTo(((CustomerDay) b).customer);
    }
  }

  /** It has no raw comparator, so two keys are decoded for each comparison. */
  static class CustomerDay implements WritableComparable<CustomerDay> {
    private final Text customer = new Text();
    private final Text date = new Text();

    @Override
    public int compareTo(CustomerDay other) {
      int sign = customer.compareTo(other.customer);
      return sign != 0 ? sign : other.date.compareTo(date);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      customer.write(out);
      date.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      customer.readFields(in);
      date.readFields(in);
    }
  }
}

import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** A job that adds up the counts that its mapper emits for each text. It has a combiner. */
public class Counting {
  @SuppressWarnings("rawtypes")
  static void configure(Job job, Class<? extends Mapper> mapper) {
    job.setMapperClass(mapper);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }
}

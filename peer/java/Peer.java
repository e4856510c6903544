import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.RegexMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs jobs on Hadoop's public API, and prints each one's task counters as a line of JSON. A job is
 * {@code [-D key=value]... NAME INPUT... OUTPUT ;} and several may follow one another, since starting a
 * JVM takes longer than a small job does. {@code fs ARGUMENT... ;} runs a command of Hadoop's
 * shell.
 */
public class Peer extends Configured implements Tool {
  public static void main(String[] args) throws Exception {
    List<String> step = new ArrayList<>();
    for (String arg : args) {
      if (arg.equals(";")) {
        int status = ToolRunner.run(new Peer(), step.toArray(String[]::new));
        if (status != 0) System.exit(status);
        step.clear();
      } else {
        step.add(arg);
      }
    }
    System.exit(0);
  }

  @Override
  public int run(String[] args) throws Exception {
    if (args[0].equals("fs")) {
      System.out.println(Shell.run(getConf(), Arrays.copyOfRange(args, 1, args.length)));
      return 0;
    }
    if (args[0].equals("webhdfs")) {
      System.out.println(WebHdfs.run(getConf(), new Path(args[1])));
      return 0;
    }
    // The default would add up to 5 s of sleep to every timing.
    getConf().setInt("mapreduce.client.completion.pollinterval", 20);
    Job job = Job.getInstance(getConf(), args[0]);
    switch (args[0]) {
      case "wordcount" -> Counting.configure(job, WordCount.class);
      case "grep" -> Counting.configure(job, RegexMapper.class);
      case "pairs" -> Counting.configure(job, Pairs.class);
      case "stripes" -> Stripes.configure(job);
      case "csv" -> Counting.configure(job, CsvTotals.class);
      case "json-lines" -> Counting.configure(job, JsonTotals.class);
      case "join" -> SalesJoin.configure(job, new Path(args[1]), new Path(args[2]));
      case "pagerank" -> PageRank.configure(job);
      case "secondary-sort" -> SecondarySort.configure(job);
      case "matrix" -> MatrixProduct.configure(job);
      case "sort" -> configureSort(job);
      case "writables" -> Writables.configure(job);
      default -> throw new IllegalArgumentException("There is no job " + args[0]);
    }
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[args.length - 1]));
    if (!job.waitForCompletion(false)) return 1;
    System.out.println(toJson(job.getCounters()));
    return 0;
  }

  private static void configureSort(Job job) {
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  private static String toJson(Counters counters) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (TaskCounter name : TaskCounter.values()) {
      json.add("\"" + name + "\":" + counters.findCounter(name).getValue());
    }
    return json.toString();
  }
}
